package dev.weir.flink.internal.job;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.weir.Reject;
import dev.weir.flink.Rejected;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Locale;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.util.Collector;

/** Writes rejects as JSON Lines if they are {@code kept}, and otherwise stops the job at a bad record. */
record RejectLines(boolean kept, boolean withEmptyKey) implements FlatMapFunction<Rejected, byte[]> {
    private static final JsonFactory JSON = new JsonFactory();

    @Override
    public void flatMap(Rejected reject, Collector<byte[]> out) throws IOException {
        int endOfName = reject.raw().indexOf(InputWriter.END_OF_NAME);
        // A row that is rejected after a window or a join comes from no input.
        String source = endOfName < 0 ? "a view" : reject.raw().substring(0, endOfName);
        if (kept) {
            out.collect(line(reject, source, reject.raw().substring(endOfName + 1)));
        } else if (reject.reason() != Reject.Reason.LATE && reject.reason() != Reject.Reason.FUTURE) {
            throw Causes.lasting(source + ", line " + reject.line() + ": " + reject.detail()
                    + "\nTo set such records aside and go on, add --rejects rejects.jsonl.");
        }
    }

    private byte[] line(Rejected reject, String source, String record) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        if (withEmptyKey) {
            line.write('\n');
        }
        try (JsonGenerator json = JSON.createGenerator(line)) {
            json.writeStartObject();
            json.writeStringField("reason", reject.reason().name().toLowerCase(Locale.ROOT));
            json.writeStringField("source", source);
            json.writeNumberField("line", reject.line());
            json.writeStringField("detail", reject.detail());
            json.writeStringField("record", record);
            json.writeEndObject();
        }
        line.write('\n');
        return line.toByteArray();
    }
}
