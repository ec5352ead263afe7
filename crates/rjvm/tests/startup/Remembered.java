import javax.xml.parsers.DocumentBuilderFactory;

/** Loads enough classes to have a memo, and then some that the tests change. */
public class Remembered {
    public static void main(String[] arguments) throws Exception {
        System.out.println(DocumentBuilderFactory.newInstance().newDocumentBuilder().newDocument().getNodeName());
        try {
            System.out.println(Class.forName("Caller").getDeclaredMethod("describe").invoke(null));
        } catch (LinkageError error) {
            System.out.println(error.getClass());
        }
    }
}

class Caller {
    /** Passes verification only while {@code Child} extends {@code Mother}. */
    static String describe() {
        return greet(new Child());
    }

    static String greet(Mother mother) {
        return "word one";
    }
}

class Mother {}

class Father {}

class Child extends Mother {}
