import com.fasterxml.jackson.annotation.*;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.math.BigDecimal;
import java.util.*;

public class Bind {
    @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
    interface Entry {}

    record Note(@JsonProperty("body") String text, double[] weights) implements Entry {}

    record Folder(Map<String, List<Entry>> entries, BigDecimal size, Thread.State state) implements Entry {}

    public static void main(String[] args) throws Exception {
        ObjectMapper mapper = new ObjectMapper();
        var type = new TypeReference<List<Entry>>() {};
        Entry note = new Note("é\n\ud83d\ude00", new double[] {1e-7, -0.0});
        Entry folder = new Folder(Map.of("notes", List.of(note)), new BigDecimal("1.50"), Thread.State.NEW);
        String json = mapper.writerFor(type).writeValueAsString(List.of(folder, note));
        System.out.println(mapper.writerFor(type).withDefaultPrettyPrinter()
                .writeValueAsString(mapper.readValue(json, type)));
        try {
            mapper.readValue("[{\"@class\":\"Bind$Note\",\"weights\":true}]", type);
        } catch (JacksonException refused) {
            System.out.println(refused.getOriginalMessage());
        }
    }
}
