package dev.weir.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.flink.TradeQuery.Spec;
import dev.weir.flink.internal.job.LocalMain;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RescaleTest {
    private static final List<Trade> TRADES = Trade.random(6, 4_000, 20);
    private static final Queue<String> ROWS = new ConcurrentLinkedQueue<>();
    private static final String SQL = "SELECT count(*), sum(size), approx_count_distinct(id) GROUP BY price, symbol, ";
    private static final Spec QUERY = new Spec(SQL + "hop(t, '500ms', '2s')");

    /** A slow job leaves time for a savepoint in mid-stream. */
    private static StreamExecutionEnvironment job(
            Spec spec, int parallelism, boolean slow, Map<String, String> settings) {
        StreamExecutionEnvironment flink = LocalMain.flink(parallelism);
        flink.configure(Configuration.fromMap(settings));
        DataGeneratorSource<Trade> source = new DataGeneratorSource<>(
                index -> TRADES.get(index.intValue()),
                TRADES.size(),
                slow ? RateLimiterStrategy.perSecond(200) : RateLimiterStrategy.noOp(),
                TypeInformation.of(Trade.class));
        DataStream<Trade> trades = flink.fromSource(source, WatermarkStrategy.noWatermarks(), "trades")
                .uid("trades")
                .setParallelism(1);
        spec.onFlink()
                .applyTo(Trade.timed(trades, 20))
                .uid("query")
                .map(row -> ROWS.add(row), Types.BOOLEAN)
                .sinkTo(new DiscardingSink<>());
        return flink;
    }

    @Test
    void aSavepointRestoresAtAnotherParallelismButNotForAnotherQuery(@TempDir Path directory) throws Exception {
        JobClient first = job(QUERY, 2, true, Map.of()).executeAsync();
        while (ROWS.isEmpty() && !first.getJobExecutionResult().isDone()) {
            Thread.sleep(20);
        }
        String savepoint = first.stopWithSavepoint(false, directory.toUri().toString(), SavepointFormatType.CANONICAL)
                .get();
        List<String> expected = QUERY.embedded(TRADES, 20);
        assertThat(ROWS).hasSizeLessThan(expected.size());
        Map<String, String> restore = Map.of("execution.state-recovery.path", savepoint);

        assertThatThrownBy(job(new Spec(SQL + "hop(t, '500ms', '3s')"), 2, false, restore)::execute)
                .hasStackTraceContaining("made for another query");

        job(QUERY, 5, false, restore).execute();
        assertThat(ROWS.stream().sorted()).isEqualTo(expected.stream().sorted().toList());
    }
}
