package dev.weir.http;

import com.google.protobuf.ByteString;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.logs.v1.LogRecord;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.logs.v1.ScopeLogs;
import io.opentelemetry.proto.trace.v1.ResourceSpans;
import io.opentelemetry.proto.trace.v1.ScopeSpans;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Makes records of OpenTelemetry's logs and spans. */
record OtlpEvents(Records records, boolean isJson) {
    void add(ExportLogsServiceRequest request) throws IOException {
        for (ResourceLogs resource : request.getResourceLogsList()) {
            for (ScopeLogs scope : resource.getScopeLogsList()) {
                SortedMap<String, Object> outer = Attributes.of(resource.getResource(), scope.getScope());
                for (LogRecord log : scope.getLogRecordsList()) {
                    records.add(columns(log), Attributes.plus(outer, log.getAttributesList()));
                }
            }
        }
    }

    void add(ExportTraceServiceRequest request) throws IOException {
        for (ResourceSpans resource : request.getResourceSpansList()) {
            for (ScopeSpans scope : resource.getScopeSpansList()) {
                SortedMap<String, Object> outer = Attributes.of(resource.getResource(), scope.getScope());
                for (Span span : scope.getSpansList()) {
                    records.add(columns(span), Attributes.plus(outer, span.getAttributesList()));
                }
            }
        }
    }

    private Map<String, @Nullable Object> columns(LogRecord log) {
        long time = log.getTimeUnixNano() != 0 ? log.getTimeUnixNano() : log.getObservedTimeUnixNano();
        Map<String, @Nullable Object> columns = new LinkedHashMap<>();
        columns.put("time", time != 0 ? time : TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis()));
        columns.put(
                "severity",
                log.getSeverityText().isEmpty()
                        ? word(log.getSeverityNumber()).toUpperCase(Locale.ROOT)
                        : log.getSeverityText());
        columns.put("severity_number", log.getSeverityNumberValue());
        columns.put("body", log.hasBody() ? Attributes.plain(log.getBody()) : null);
        columns.put("trace_id", hex(log.getTraceId()));
        columns.put("span_id", hex(log.getSpanId()));
        return columns;
    }

    /** A span's end is taken as its time. It is sent when it ends, so those times arrive nearly in order. */
    private Map<String, @Nullable Object> columns(Span span) {
        long start = span.getStartTimeUnixNano();
        long end = span.getEndTimeUnixNano();
        boolean isValid = start > 0 && end >= start;
        if (!isValid) {
            records.noteInvalid("a span has no start, or ends before it");
        }
        Map<String, @Nullable Object> columns = new LinkedHashMap<>();
        columns.put("name", span.getName());
        columns.put("time", isValid ? Long.valueOf(end) : null);
        columns.put("duration_ms", BigDecimal.valueOf(end - start, 6));
        columns.put("kind", word(span.getKind()));
        columns.put("status", word(span.getStatus().getCode()));
        columns.put("trace_id", hex(span.getTraceId()));
        columns.put("span_id", hex(span.getSpanId()));
        columns.put("parent_span_id", hex(span.getParentSpanId()));
        return columns;
    }

    /** SPAN_KIND_SERVER gives "server". */
    private static String word(Enum<?> constant) {
        return constant.name().substring(constant.name().lastIndexOf('_') + 1).toLowerCase(Locale.ROOT);
    }

    /**
     * OTLP's JSON has ids in hexadecimal, which protobuf's parser has taken for Base64. Encoding them again gives the
     * digits back.
     */
    private @Nullable String hex(ByteString id) {
        if (id.isEmpty()) {
            return null;
        }
        return isJson
                ? Base64.getEncoder().encodeToString(id.toByteArray()).toLowerCase(Locale.ROOT)
                : HexFormat.of().formatHex(id.toByteArray());
    }
}
