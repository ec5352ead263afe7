// jdk: 25
// stress: 4999
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Memory segments and arenas, which need no linker. */
public class ForeignMemory {
    public static void main(String[] args) throws Exception {
        MemorySegment closed;
        try (Arena arena = Arena.ofConfined()) {
            closed = arena.allocateFrom("grüß dich");
            Show.line("text", closed.getString(0), closed.byteSize());
            MemoryLayout point = MemoryLayout.structLayout(JAVA_INT.withName("x"), JAVA_INT.withName("y"));
            MemorySegment segment = arena.allocate(point);
            point.varHandle(PathElement.groupElement("y")).set(segment, 0L, 7);
            Show.line("struct", segment.get(JAVA_LONG, 0), segment.mismatch(MemorySegment.ofArray(new int[] {0, 8})));
            Show.thrownClass("outside", () -> segment.get(JAVA_INT, 8));
        }
        Show.thrown("closed", () -> closed.getString(0));
        Path file = Files.writeString(Path.of("mapped"), "........");
        try (Arena arena = Arena.ofShared();
                FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            channel.map(FileChannel.MapMode.READ_WRITE, 0, 8, arena).asSlice(2, 3).fill((byte) '#');
        }
        Show.line("mapped", Files.readString(file));
    }
}
