import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Supplier;

/** The same module in two layers, each with its own classes and its own open packages. */
public class Layers {
    public static void main(String[] args) throws Exception {
        ModuleFinder finder = ModuleFinder.of(Path.of(System.getProperty("java.class.path"), "modules"));
        Configuration configuration = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(),
                Set.of("plugin"));
        for (int i = 0; i < 2; i++) {
            ModuleLayer.Controller controller = ModuleLayer.defineModulesWithOneLoader(configuration,
                    List.of(ModuleLayer.boot()), null);
            Supplier<?> plugin = ServiceLoader.load(controller.layer(), Supplier.class).findFirst().orElseThrow();
            Module module = plugin.getClass().getModule();
            Show.line("layer", controller.layer(), module.getDescriptor().provides(), plugin.get(), plugin.get());
            Field calls = plugin.getClass().getDeclaredField("calls");
            Show.line("closed", calls.trySetAccessible());
            controller.addOpens(module, "plugin", Layers.class.getModule());
            Show.line("opened", calls.trySetAccessible(), calls.get(null));
        }
    }
}
