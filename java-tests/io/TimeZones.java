// stress: 4999

import java.text.SimpleDateFormat;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.Locale;

/** Time zone rules and date formats. */
public class TimeZones {
    public static void main(String[] args) {
        ZonedDateTime gap = LocalDateTime.of(2021, 3, 28, 2, 30).atZone(ZoneId.of("Europe/Berlin"));
        Show.line("zones", ZoneId.systemDefault(), gap, gap.withZoneSameInstant(ZoneId.of("Asia/Kathmandu")),
                gap.minusDays(1).until(gap, ChronoUnit.HOURS));
        Show.line("formats", DateTimeFormatter.ofPattern("EEEE d MMMM uuuu", Locale.FRANCE).format(gap), new Date(0),
                new SimpleDateFormat("yyyy-ww HH:mm Z").format(Date.from(gap.toInstant())));
    }
}
