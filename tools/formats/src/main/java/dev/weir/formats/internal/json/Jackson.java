package dev.weir.formats.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.weir.formats.internal.text.Limits;
import java.io.IOException;

/** Jackson's parser, within the reader's limits. */
public final class Jackson {
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.NESTING)
                    .build())
            .build();

    private Jackson() {}

    /** The parser's byte offsets count from {@code from}. */
    static JsonParser parser(byte[] utf8, int from, int to) throws IOException {
        return JSON.createParser(utf8, from, to - from);
    }
}
