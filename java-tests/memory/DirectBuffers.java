// options: -XX:MaxDirectMemorySize=4m

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Direct buffers are zeroed, limited, and freed when they die. */
public class DirectBuffers {
    public static void main(String[] args) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(64);
        buffer.put((byte) 1).putLong(0x0102030405060708L).putFloat(1.5f).order(ByteOrder.LITTLE_ENDIAN).putChar('x');
        int[] swapped = new int[5];
        buffer.clear().order(ByteOrder.BIG_ENDIAN).asIntBuffer().get(swapped);
        buffer.asLongBuffer().put(3, new long[] {-2, 3});
        Show.line("contents", swapped, buffer.getShort(3), buffer.getLong(24),
                buffer.mismatch(ByteBuffer.wrap(new byte[] {1, 1, 9})));
        long dirt = 0;
        for (int i = 0; i < 20; i++) {
            ByteBuffer dying = ByteBuffer.allocateDirect(1 << 20);
            dirt += dying.get(1000);
            dying.put(1000, (byte) 1);
        }
        Show.line("freed", dirt);
        Show.thrownClass("over the limit", () -> ByteBuffer.allocateDirect(5 << 20));
    }
}
