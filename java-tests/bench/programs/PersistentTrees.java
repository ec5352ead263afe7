import java.util.SplittableRandom;

/** Short-lived allocation: an immutable search tree copies a path at each insertion. */
public class PersistentTrees {
    static final int SIZE = 400;

    record Tree(Tree left, int key, Tree right) {}

    record Cons(int head, Cons tail) {}

    static Tree insert(Tree tree, int key) {
        if (tree == null) {
            return new Tree(null, key, null);
        }
        return key < tree.key() ? new Tree(insert(tree.left(), key), tree.key(), tree.right())
                : new Tree(tree.left(), tree.key(), insert(tree.right(), key));
    }

    static Cons flatten(Tree tree, Cons rest) {
        return tree == null ? rest : flatten(tree.left(), new Cons(tree.key(), flatten(tree.right(), rest)));
    }

    public static void main(String[] args) {
        SplittableRandom random = new SplittableRandom(7);
        long hash = 0;
        for (int round = 0; round < SIZE; round++) {
            Tree tree = null;
            for (int i = 0; i < 2000; i++) {
                tree = insert(tree, random.nextInt());
            }
            for (Cons list = flatten(tree, null); list != null; list = list.tail()) {
                hash = hash * 31 + list.head();
            }
        }
        System.out.println(hash);
    }
}
