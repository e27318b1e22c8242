package dev.weir.panel;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON object being built. Its values are such objects, lists, texts, numbers, booleans or null. */
final class Json {
    private static final JsonFactory FACTORY = new JsonFactory();

    private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

    Json put(String name, @Nullable Object value) {
        fields.put(name, value);
        return this;
    }

    Response toResponse() throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(text)) {
            write(this, out);
        }
        return new Response(Response.OK, "application/json", text.toString().getBytes(StandardCharsets.UTF_8));
    }

    private static void write(@Nullable Object value, JsonGenerator out) throws IOException {
        if (value instanceof Json object) {
            out.writeStartObject();
            for (Map.Entry<String, @Nullable Object> field : object.fields.entrySet()) {
                out.writeFieldName(field.getKey());
                write(field.getValue(), out);
            }
            out.writeEndObject();
        } else if (value instanceof List<?> list) {
            out.writeStartArray();
            for (Object item : list) {
                write(item, out);
            }
            out.writeEndArray();
        } else if (value instanceof Double number && !Double.isFinite(number)) {
            out.writeNull();
        } else if (value instanceof BigDecimal decimal) {
            out.writeNumber(decimal.doubleValue());
        } else {
            out.writeObject(value);
        }
    }
}
