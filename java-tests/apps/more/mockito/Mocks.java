import static org.mockito.Mockito.*;

import java.util.function.IntFunction;

public class Mocks {
    public static class Till {
        public int price(String item) {
            return item.length();
        }

        public int total(String item, int count) {
            return price(item) * count;
        }
    }

    public static void main(String[] args) {
        Till till = spy(new Till());
        doReturn(40).when(till).price(startsWith("gold"));
        System.out.println(till.total("gold bar", 2) + " " + till.total("tin", 2));
        IntFunction<?> function = mock(IntFunction.class, call -> "called " + call.getArgument(0));
        System.out.println(function.apply(7));
        try {
            verify(till, never()).price("tin");
        } catch (AssertionError unwanted) {
            System.out.println(unwanted.getMessage());
        }
    }
}
