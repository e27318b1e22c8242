package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.util.JsonFormat;
import com.influxdb.client.InfluxDBClientFactory;
import com.influxdb.client.domain.WritePrecision;
import com.influxdb.client.write.Point;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.exporter.otlp.http.logs.OtlpHttpLogRecordExporter;
import io.opentelemetry.exporter.otlp.http.metrics.OtlpHttpMetricExporter;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.sdk.logs.SdkLoggerProvider;
import io.opentelemetry.sdk.logs.export.SimpleLogRecordProcessor;
import io.opentelemetry.sdk.metrics.SdkMeterProvider;
import io.opentelemetry.sdk.metrics.export.PeriodicMetricReader;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.xerial.snappy.Snappy;

class ProtocolsTest {
    private static final String[] JSON = {"Content-Type", "application/json; charset=utf-8"};
    private static final String[] PROTOBUF = {"Content-Type", "application/x-protobuf"};
    private static final String METRICS = """
            {"resourceMetrics":[{"resource":{"attributes":[{"key":"name","value":{"stringValue":"a\\"b"}}]},"scopeMetrics":[{"metrics":[
            {"name":"g","gauge":{"dataPoints":[{"timeUnixNano":"5","asDouble":0.1},{"timeUnixNano":"6","flags":1},{"asInt":"7"}]}},
            {"name":"e","exponentialHistogram":{"dataPoints":[{"timeUnixNano":"5","count":"7","zeroCount":"1","scale":0,
              "negative":{"offset":1,"bucketCounts":["1"]},"positive":{"offset":2,"bucketCounts":["2","3"]}}]}},
            {"name":"s","summary":{"dataPoints":[{"timeUnixNano":"5","count":"2","sum":3,"quantileValues":[{"quantile":0.5,"value":1}]}]}}
            ]}]}],"fromTheFuture":1}""";

    @TempDir
    Path state;

    @Test
    void lineProtocolHasASeriesAndItsPrecision() throws Exception {
        try (var gateway = new Gateway(state, "time series label_series v")) {
            assertThat(gateway.post("/write?db=x&precision=s", "cpu,z=1,a=x\\ \"y v=1 60\r\n# note\n\nmem v=2i 120")
                            .statusCode())
                    .isEqualTo(204);
            assertThat(gateway.post("/agents/api/v2/write?precision=h", "cpu,series=s v=\"a 1\" -1\n")
                            .statusCode())
                    .isEqualTo(204);
            assertThat(gateway.post("/write", "cpu v=3 5").statusCode()).isEqualTo(204);

            assertThat(gateway.rows())
                    .containsExactly(
                            "1970-01-01T00:01:00Z|cpu{a=\"x \\\"y\",z=\"1\"}|null|1", "1970-01-01T00:02:00Z|mem|null|2",
                            "1969-12-31T23:00:00Z|cpu{series=\"s\"}|s|a 1",
                                    "1970-01-01T00:00:00.000000005Z|cpu|null|3");
            assertThat(gateway.post("/write?precision=d", "cpu v=1").body())
                    .contains("\"code\":\"invalid\"", "precision");
            assertThat(gateway.post("/other/write", "cpu v=1").body()).contains("not found", "/agents/write");
        }
    }

    @Test
    void aLineWithNoTimeTakesTheClockAndAReplayAgrees() throws Exception {
        try (var gateway = new Gateway(state, "time v")) {
            Instant before = Instant.now();
            gateway.post("/write?precision=ms", "cpu v=1\ncpu v=2 7");
            gateway.post(
                    "/events",
                    "{\"time\":1700000000,\"v\":3}\n{\"time\":1700000001000,\"v\":4}\n{\"time\":\"01/02/2020\"}\n{\"time\":\"13/02/2020\"}");
            gateway.post("/v1/metrics", METRICS, JSON);

            assertThat(Instant.parse(gateway.rows().get(0).split("\\|", -1)[0])).isBetween(before, Instant.now());
            assertThat(gateway.rows().subList(1, 5))
                    .containsExactly(
                            "1970-01-01T00:00:00.007Z|2",
                            "2023-11-14T22:13:20Z|3",
                            "2023-11-14T22:13:21Z|4",
                            "2020-02-13T00:00:00Z|null");
            assertThat(gateway.rejects).contains("{\"time\":\"01/02/2020\"}");
            assertThat(gateway.reparsed()).isEqualTo(gateway.rows());
        }
    }

    @Test
    void aByteOrderMarkIsNoPartOfARecord() throws Exception {
        try (var gateway = new Gateway(state, "v")) {
            gateway.post("/events", "\uFEFF{\"time\":1,\"v\":1}");
            gateway.post("/events", "\uFEFF[\n{\"time\":1,\n\"v\":2}\n]");
            gateway.post("/write", "\uFEFF# a comment\ncpu v=3 1");
            assertThat(gateway.rows()).containsExactly("1", "2", "3");
            assertThat(gateway.rejects).isEmpty();
        }
    }

    @Test
    void badRecordsAreRejectsAndTheOthersCount() throws Exception {
        try (var gateway = new Gateway(state, "v")) {
            var influx = gateway.post("/write", "cpu v=1 1\ncpu\ncpu v=2 2");
            var events = gateway.post("/events", "{\"time\":1,\"v\":3\n{\"time\":1,\"v\":4}");

            assertThat(influx.statusCode()).isEqualTo(400);
            assertThat(influx.body()).contains("partial write", "line 2", "dropped=1");
            assertThat(events.statusCode()).isEqualTo(200);
            assertThat(events.body()).startsWith("{\"rejected\":1,");
            assertThat(gateway.post("/events", "[{\"time\":1,\"v\":5},\n{\"time\":1,\n\"v\":6}]")
                            .statusCode())
                    .isEqualTo(204);
            assertThat(gateway.rows()).containsExactly("1", "2", "4", "5", "6");
            assertThat(gateway.rejects).hasSize(2);
        }
    }

    @Test
    void influxDbsOwnClientWrites() {
        try (var gateway = new Gateway(state, "time series v", listener -> listener.token("secret"));
                var client = InfluxDBClientFactory.create(
                        gateway.listener.uri().toString(), "secret".toCharArray(), "org", "bucket")) {
            client.enableGzip();
            assertThat(client.ping()).isTrue();
            client.getWriteApiBlocking()
                    .writePoint(Point.measurement("a b")
                            .addTag("k=", "x,y")
                            .addField("v", "q\"\\")
                            .time(3, WritePrecision.MS));

            assertThatThrownBy(() -> client.getWriteApiBlocking().writeRecord(WritePrecision.S, "nothing"))
                    .hasMessageContaining("partial write");
            assertThat(gateway.rows()).containsExactly("1970-01-01T00:00:00.003Z|a b{k==\"x,y\"}|q\"\\");
        }
    }

    @Test
    void theOpenTelemetrySdkExportsAllThreeSignals() {
        try (var gateway = new Gateway(state, "service.name name le value body status")) {
            String base = gateway.listener.uri() + "/v1/";
            var resource = Resource.builder().put("service.name", "shop").build();
            try (var meters = SdkMeterProvider.builder()
                    .setResource(resource)
                    .registerMetricReader(PeriodicMetricReader.create(OtlpHttpMetricExporter.builder()
                            .setEndpoint(base + "metrics")
                            .setCompression("gzip")
                            .build()))
                    .build()) {
                meters.get("test").counterBuilder("orders").build().add(3);
                var latency = meters.get("test")
                        .histogramBuilder("latency")
                        .setExplicitBucketBoundariesAdvice(List.of(0.5, 10.0))
                        .build();
                List.of(0.25, 2.0, 20.0).forEach(latency::record);
            }
            try (var tracers = SdkTracerProvider.builder()
                    .setResource(resource)
                    .addSpanProcessor(SimpleSpanProcessor.create(OtlpHttpSpanExporter.builder()
                            .setEndpoint(base + "traces")
                            .build()))
                    .build()) {
                tracers.get("test")
                        .spanBuilder("pay")
                        .startSpan()
                        .setStatus(StatusCode.ERROR)
                        .end();
            }
            try (var loggers = SdkLoggerProvider.builder()
                    .setResource(resource)
                    .addLogRecordProcessor(SimpleLogRecordProcessor.create(OtlpHttpLogRecordExporter.builder()
                            .setEndpoint(base + "logs")
                            .build()))
                    .build()) {
                loggers.get("test").logRecordBuilder().setBody("paid\n").emit();
            }

            assertThat(gateway.rows())
                    .containsExactlyInAnyOrder(
                            "shop|orders|null|3|null|null",
                            "shop|latency_bucket|0.5|1|null|null",
                            "shop|latency_bucket|10|2|null|null",
                            "shop|latency_bucket|+Inf|3|null|null",
                            "shop|latency_sum|null|22.25|null|null",
                            "shop|latency_count|null|3|null|null",
                            "shop|pay|null|null|null|error",
                            "shop|null|null|null|paid\n|null");
        }
    }

    @Test
    void otlpInJsonReportsAPartialSuccess() throws Exception {
        try (var gateway = new Gateway(state, "name le quantile value trace_id duration_ms")) {
            var answer = gateway.post("/v1/metrics", METRICS, JSON);
            var traces = gateway.post("/v1/traces", """
                    {"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":"5B8EFFF798038103D269B633813FC60C","name":"s","kind":2,
                    "startTimeUnixNano":"1000000","endTimeUnixNano":"2500000"}]}]}]}""", JSON);

            assertThat(answer.statusCode()).isEqualTo(200);
            assertThat(answer.body())
                    .isEqualTo(
                            "{\"partialSuccess\":{\"rejectedDataPoints\":\"1\",\"errorMessage\":\"a point of g has no time\"}}");
            assertThat(traces.body()).isEqualTo("{}");
            assertThat(gateway.rows().stream().map(row -> row.replace("|null", "")))
                    .containsExactly(
                            "g|0.1",
                            "e_bucket|-2|1",
                            "e_bucket|0|2",
                            "e_bucket|8|4",
                            "e_bucket|16|7",
                            "e_bucket|+Inf|7",
                            "e_count|7",
                            "s|0.5|1",
                            "s_sum|3",
                            "s_count|2",
                            "s|5b8efff798038103d269b633813fc60c|1.500000");
            assertThat(gateway.post("/v1/logs", "{}", "Content-Type", "text/plain")
                            .statusCode())
                    .isEqualTo(415);
        }
    }

    @Test
    void remoteWriteSkipsStaleMarkers() throws Exception {
        try (var gateway = new Gateway(state, "time series label_name value")) {
            assertThat(gateway.post("/api/v1/write", Snappy.compress(writeRequest()), PROTOBUF)
                            .statusCode())
                    .isEqualTo(204);
            assertThat(gateway.post(
                                    "/api/v1/write",
                                    "",
                                    "Content-Type",
                                    "application/x-protobuf;proto=io.prometheus.write.v2.Request")
                            .statusCode())
                    .isEqualTo(415);

            assertThat(gateway.rows())
                    .containsExactly(
                            "1970-01-01T00:00:01Z|up{job=\"j\",name=\"n\"}|n|2",
                            "1970-01-01T00:00:01Z|up{job=\"j\",name=\"n\"}|n|null",
                            "1970-01-01T00:00:01Z|up{job=\"j\",name=\"n\"}|n|+Inf");
        }
    }

    @Test
    void malformedAndTruncatedBodiesAreRefusedOrRejected() throws Exception {
        long seed = Long.getLong("weir.seed", 1);
        var random = new SplittableRandom(seed);
        var metrics = ExportMetricsServiceRequest.newBuilder();
        JsonFormat.parser().ignoringUnknownFields().merge(METRICS, metrics);
        record Sample(String path, ByteString body, String type) {}
        var samples = List.of(
                new Sample(
                        "/write?precision=m",
                        ByteString.copyFromUtf8("m,a=b\\,c,é=d x=1i,v=\"s \\\"\",z=t 1700000\n".repeat(3)),
                        "text/plain"),
                new Sample(
                        "/events",
                        ByteString.copyFromUtf8(
                                "[{\"time\":\"2020-01-02 03:04\",\"v\":[1,{\"a\":\"é\"}]},\n{\"time\":1}]"),
                        JSON[1]),
                new Sample("/v1/metrics", ByteString.copyFromUtf8(METRICS), JSON[1]),
                new Sample("/v1/metrics", metrics.build().toByteString(), PROTOBUF[1]),
                new Sample("/v1/logs", metrics.build().toByteString(), PROTOBUF[1]),
                new Sample("/v1/traces", metrics.build().toByteString(), PROTOBUF[1]),
                new Sample("/api/v1/write", ByteString.copyFrom(writeRequest()), PROTOBUF[1]));
        try (var gateway = new Gateway(state, "time series v")) {
            for (int round = 0; round < Integer.getInteger("weir.rounds", 1500); round++) {
                Sample sample = samples.get(round % samples.size());
                String encoding =
                        List.of("identity", "identity", "gzip", "snappy").get(random.nextInt(4));
                byte[] plain = sample.body.toByteArray();
                byte[] body = encoding.equals("gzip")
                        ? ListenerTest.gzip(plain)
                        : encoding.equals("snappy") ? Snappy.compress(plain) : plain;
                body = Arrays.copyOf(body, random.nextBoolean() ? body.length : 1 + random.nextInt(body.length));
                for (int changes = random.nextInt(3); changes > 0; changes--) {
                    body[random.nextInt(body.length)] =
                            random.nextBoolean() ? (byte) random.nextInt(256) : body[random.nextInt(body.length)];
                }

                var answer = gateway.post(sample.path, body, "Content-Type", sample.type, "Content-Encoding", encoding);

                assertThat(answer.statusCode())
                        .as("seed %d, round %d: %s", seed, round, answer.body())
                        .isIn(200, 204, 400, 413);
            }
            assertThat(gateway.post("/v1/logs", "[".repeat(100_000) + "]".repeat(100_000), JSON)
                            .statusCode())
                    .isEqualTo(400);
            assertThat(gateway.rows()).isNotEmpty().isEqualTo(gateway.reparsed());
        }
    }

    private static byte[] writeRequest() {
        var series = UnknownFieldSet.newBuilder();
        Map.of("__name__", "up", "name", "n", "job", "j")
                .forEach((name, value) -> series.mergeLengthDelimitedField(
                        1,
                        UnknownFieldSet.newBuilder()
                                .mergeLengthDelimitedField(1, ByteString.copyFromUtf8(name))
                                .mergeLengthDelimitedField(2, ByteString.copyFromUtf8(value))
                                .build()
                                .toByteString()));
        for (long bits :
                new long[] {0x4000000000000000L, 0x7ff0000000000002L, 0x7ff8000000000001L, 0x7ff0000000000000L}) {
            series.mergeLengthDelimitedField(
                    2,
                    UnknownFieldSet.newBuilder()
                            .addField(
                                    1,
                                    UnknownFieldSet.Field.newBuilder()
                                            .addFixed64(bits)
                                            .build())
                            .mergeVarintField(2, 1000)
                            .build()
                            .toByteString());
        }
        return UnknownFieldSet.newBuilder()
                .mergeLengthDelimitedField(1, series.build().toByteString())
                .build()
                .toByteArray();
    }
}
