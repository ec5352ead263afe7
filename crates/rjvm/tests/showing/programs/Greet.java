import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/** Greets each line of its input. */
public class Greet {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        for (String name = in.readLine(); name != null; name = in.readLine()) {
            System.out.println("hello " + name);
        }
        System.out.println("bye");
    }
}
