package dev.weir.flink.internal.job;

import dev.weir.flink.internal.InputEvent;
import dev.weir.formats.read.Columns;
import dev.weir.formats.read.InputOptions;
import java.util.Optional;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** One input of the job, with a watermark of its own. */
interface JobInput {
    /** Its columns, if they can be known before the job starts. */
    Optional<Columns> columns(InputOptions.Builder reading);

    /** Whether it has an end. */
    boolean isAtRest();

    /** Its records, as {@link InputWriter} gives them. */
    DataStreamSource<InputEvent> read(StreamExecutionEnvironment flink, JobSpec spec, String stream);
}
