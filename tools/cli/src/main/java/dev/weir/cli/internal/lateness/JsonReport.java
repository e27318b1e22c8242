package dev.weir.cli.internal.lateness;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The findings as one JSON object. Durations are exact, in milliseconds. */
final class JsonReport {
    private JsonReport() {}

    static String of(Findings findings) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
            json.writeStartObject();
            writeOrder(json, findings.events(), findings.outOfOrder());
            json.writeNumberField("without_time", findings.withoutTime());
            json.writeArrayFieldStart("sources");
            for (Findings.OfSource source : findings.sources()) {
                json.writeStartObject();
                json.writeStringField("source", source.name());
                writeOrder(json, source.events(), source.outOfOrder());
                json.writeEndObject();
            }
            json.writeEndArray();
            writeMillis(json, "window_ms", findings.window());
            json.writeArrayFieldStart("delays");
            for (Findings.Choice choice : findings.choices()) {
                json.writeStartObject();
                writeMillis(json, "delay_ms", choice.delay());
                json.writeNumberField("dropped", choice.dropped());
                json.writeEndObject();
            }
            json.writeEndArray();
            writeMillis(json, "recommended_delay_ms", findings.recommended().delay());
            json.writeEndObject();
        }
        return text + "\n";
    }

    private static void writeOrder(JsonGenerator json, long events, Tally outOfOrder) throws IOException {
        json.writeNumberField("events", events);
        json.writeNumberField("out_of_order", outOfOrder.total());
        writeMillis(json, "max_lateness_ms", outOfOrder.worst());
    }

    private static void writeMillis(JsonGenerator json, String name, @Nullable Duration duration) throws IOException {
        json.writeFieldName(name);
        if (duration == null) {
            json.writeNull();
        } else {
            json.writeNumber(BigDecimal.valueOf(duration.toNanos(), 6)
                    .stripTrailingZeros()
                    .toPlainString());
        }
    }
}
