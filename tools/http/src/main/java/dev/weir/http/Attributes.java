package dev.weir.http;

import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.InstrumentationScope;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.resource.v1.Resource;
import java.util.Base64;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** OpenTelemetry's attributes as plain values. */
final class Attributes {
    private Attributes() {}

    /** Merges the attributes of a resource with those of one of its scopes. */
    static SortedMap<String, Object> of(Resource resource, InstrumentationScope scope) {
        return plus(plus(new TreeMap<>(), resource.getAttributesList()), scope.getAttributesList());
    }

    /**
     * Returns a copy of {@code outer} with {@code inner} added. An inner attribute replaces an outer one of its key.
     */
    static SortedMap<String, Object> plus(SortedMap<String, Object> outer, List<KeyValue> inner) {
        SortedMap<String, Object> all = new TreeMap<>(outer);
        inner.forEach(attribute -> all.put(attribute.getKey(), plain(attribute.getValue())));
        return all;
    }

    static Object plain(AnyValue value) {
        return switch (value.getValueCase()) {
            case BOOL_VALUE -> value.getBoolValue();
            case INT_VALUE -> value.getIntValue();
            case DOUBLE_VALUE -> value.getDoubleValue();
            case ARRAY_VALUE ->
                value.getArrayValue().getValuesList().stream()
                        .map(Attributes::plain)
                        .toList();
            case KVLIST_VALUE -> plus(new TreeMap<>(), value.getKvlistValue().getValuesList());
            case BYTES_VALUE ->
                Base64.getEncoder().encodeToString(value.getBytesValue().toByteArray());
            default -> value.getStringValue();
        };
    }
}
