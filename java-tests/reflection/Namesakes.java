/** A class is known by its loader too: a copy of a member class is no member. Malformed names reach no loader. */
public class Namesakes {
    static class Member {}

    static class Copier extends ClassLoader {
        Copier() {
            super(Namesakes.class.getClassLoader());
        }

        Class<?> copy(Class<?> original) {
            byte[] bytes = BytesLoader.bytesOf(original.getName());
            return defineClass(original.getName(), bytes, 0, bytes.length);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            System.out.println("asked for " + name);
            throw new ClassNotFoundException(name);
        }
    }

    static void showOuter(Class<?> member) {
        try {
            System.out.println(member.getDeclaringClass());
        } catch (IncompatibleClassChangeError e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) {
        showOuter(Member.class);
        showOuter(new Copier().copy(Member.class));
        Copier both = new Copier();
        both.copy(Namesakes.class);
        showOuter(both.copy(Member.class));

        for (String name : new String[] {"Absent", ".", ".Namesakes", "[L.Namesakes;", "a..b", "Namesakes."}) {
            try {
                System.out.println(Class.forName(name, false, both));
            } catch (ClassNotFoundException e) {
                System.out.println(e);
            }
        }
    }
}
