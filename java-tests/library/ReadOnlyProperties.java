// options: -Djava.vm.name=x -Djava.vm.info=x -Djava.vm.specification.version=x -Djdk.debug=x -Djava.vm.version=x -Dsun.management.compiler=x -Dsun.boot.library.path=/x -Djava.vm.other=x
/** The properties that describe the VM cannot be set with `-D`. */
public class ReadOnlyProperties {
    public static void main(String[] args) {
        System.getProperties().stringPropertyNames().stream().sorted()
                .filter(name -> System.getProperty(name).equals("x")).forEach(System.out::println);
        String home = System.getProperty("java.home");
        System.out.println(System.getProperty("sun.boot.library.path").replace(home, "HOME"));
    }
}
