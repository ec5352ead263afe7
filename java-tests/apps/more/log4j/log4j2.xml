<Configuration>
  <Appenders>
    <Console name="out"><PatternLayout pattern="%-5p [%t] %l %X %m%n%ex{3}"/></Console>
    <Async name="queue" includeLocation="true"><AppenderRef ref="out"/></Async>
  </Appenders>
  <Loggers><Root level="info" includeLocation="true"><AppenderRef ref="queue"/></Root></Loggers>
</Configuration>
