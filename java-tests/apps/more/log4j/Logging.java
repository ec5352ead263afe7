import org.apache.logging.log4j.*;

public class Logging {
    public static void main(String[] args) {
        Logger log = LogManager.getLogger();
        ThreadContext.put("order", "17");
        log.debug("left out");
        log.info("{} is {}", () -> "the logger", log::getName);
        log.error("failed", new IllegalStateException("on purpose"));
        LogManager.shutdown();
    }
}
