import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;

/** A program cannot escape verification and access checks by extending the root of reflection's accessors. */
public class ForgedAccessor {
    static byte[] emptyClass(String name, String superclass) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(0xcafebabe);
        out.writeInt(52);
        out.writeShort(5);
        int index = 1;
        for (String text : List.of(name, superclass)) {
            // A Utf8 constant, and a Class constant that names it.
            out.writeByte(1);
            out.writeUTF(text);
            out.writeByte(7);
            out.writeShort(index);
            index += 2;
        }
        // The flags, the two classes, and four empty tables.
        for (int word : new int[] {0x21, 2, 4, 0, 0, 0, 0}) {
            out.writeShort(word);
        }
        return bytes.toByteArray();
    }

    public static void main(String[] args) {
        for (String superclass : List.of("java/lang/Object", "jdk/internal/reflect/MagicAccessorImpl")) {
            Show.thrownClass(superclass, () -> new BytesLoader("forger").define("T", emptyClass("T", superclass)));
        }
    }
}
