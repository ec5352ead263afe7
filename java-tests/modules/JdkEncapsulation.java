// javac: -g --add-exports java.base/jdk.internal.util=ALL-UNNAMED --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
// options: --add-exports=java.base/jdk.internal.util=ALL-UNNAMED --add-opens java.base/java.util=ALL-UNNAMED

import java.util.ArrayList;

/** The JDK's packages are closed to the class path unless an option opens them. */
public class JdkEncapsulation {
    public static void main(String[] args) throws Exception {
        Show.value("exported", () -> jdk.internal.util.StaticProperty.userName().isEmpty());
        Show.value("not exported", () -> jdk.internal.misc.VM.isBooted());
        Show.line("opened", ArrayList.class.getDeclaredField("size").trySetAccessible(),
                String.class.getDeclaredField("hash").trySetAccessible());
        Module base = Object.class.getModule();
        Show.line("java.base", base.getLayer() == ModuleLayer.boot(), base.isExported("java.lang"),
                base.getPackages().size(), int[].class.getModule());
        Show.line("boot layer", Show.sorted(ModuleLayer.boot().modules().toArray()));
    }
}
