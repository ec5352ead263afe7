module plugin {
    provides java.util.function.Supplier with plugin.Plugin;
}
