package dev.weir.http;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.util.JsonFormat;
import dev.weir.formats.read.MessageParser;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** OTLP over HTTP, in protobuf or JSON. The answer is in the form of the request. */
enum Otlp implements Protocol {
    METRICS("rejectedDataPoints"),
    LOGS("rejectedLogRecords"),
    TRACES("rejectedSpans");

    private static final String PROTOBUF = "application/x-protobuf";

    // These field numbers are the same in all three kinds of response. An error's body is a google.rpc.Status.
    private static final int RESPONSE_PARTIAL_SUCCESS = 1;
    private static final int PARTIAL_REJECTED = 1;
    private static final int PARTIAL_MESSAGE = 2;
    private static final int STATUS_MESSAGE = 2;

    private final String rejectedField;

    Otlp(String rejectedField) {
        this.rejectedField = rejectedField;
    }

    @Override
    public void check(Request request) {
        if (!isJson(request) && !request.mediaType().equals(PROTOBUF)) {
            throw Refusal.unsupported("the Content-Type is " + PROTOBUF + " or " + Answer.JSON);
        }
    }

    @Override
    public Decoded decode(Request request, byte[] body, MessageParser parser) {
        boolean isJson = isJson(request);
        try {
            Records records = new Records();
            switch (this) {
                case METRICS ->
                    new OtlpMetrics(records)
                            .add(read(ExportMetricsServiceRequest.newBuilder(), body, isJson)
                                    .build());
                case LOGS ->
                    new OtlpEvents(records, isJson)
                            .add(read(ExportLogsServiceRequest.newBuilder(), body, isJson)
                                    .build());
                case TRACES ->
                    new OtlpEvents(records, isJson)
                            .add(read(ExportTraceServiceRequest.newBuilder(), body, isJson)
                                    .build());
            }
            return records.parseWith(parser);
        } catch (IOException e) {
            String why = String.valueOf(e.getMessage());
            throw Refusal.badRequest("the body is no export of " + name().toLowerCase(Locale.ROOT) + ": "
                    + why.substring(0, Math.min(why.length(), 200)));
        }
    }

    private static <B extends Message.Builder> B read(B builder, byte[] body, boolean isJson) throws IOException {
        if (!isJson) {
            builder.mergeFrom(body);
            return builder;
        }
        try {
            JsonFormat.parser().ignoringUnknownFields().merge(new String(body, StandardCharsets.UTF_8), builder);
            return builder;
        } catch (StackOverflowError e) {
            // The parser prints a wrong value in its message, however deeply that is nested.
            throw new IOException("it is nested too deeply", e);
        }
    }

    @Override
    public Answer accepted(Request request, int rejected, String why) {
        if (isJson(request)) {
            return Answer.json(
                    HttpResponseStatus.OK,
                    rejected == 0
                            ? "{}"
                            : "{\"partialSuccess\":{\"" + rejectedField + "\":\"" + rejected
                                    + "\",\"errorMessage\":%s}}",
                    why);
        }
        UnknownFieldSet partial = field(PARTIAL_MESSAGE, ByteString.copyFromUtf8(why))
                .mergeVarintField(PARTIAL_REJECTED, rejected)
                .build();
        return new Answer(
                HttpResponseStatus.OK,
                PROTOBUF,
                rejected == 0
                        ? new byte[0]
                        : field(RESPONSE_PARTIAL_SUCCESS, partial.toByteString())
                                .build()
                                .toByteArray());
    }

    @Override
    public Answer refused(Request request, Refusal refusal) {
        if (isJson(request)) {
            return Answer.json(refusal.status, "{\"message\":%s}", refusal.reason());
        }
        return request.mediaType().equals(PROTOBUF)
                ? new Answer(
                        refusal.status,
                        PROTOBUF,
                        field(STATUS_MESSAGE, ByteString.copyFromUtf8(refusal.reason()))
                                .build()
                                .toByteArray())
                : Protocol.super.refused(request, refusal);
    }

    private static UnknownFieldSet.Builder field(int number, ByteString value) {
        return UnknownFieldSet.newBuilder().mergeLengthDelimitedField(number, value);
    }

    private static boolean isJson(Request request) {
        return request.mediaType().equals(Answer.JSON);
    }
}
