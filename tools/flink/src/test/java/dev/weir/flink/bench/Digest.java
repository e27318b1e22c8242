package dev.weir.flink.bench;

import org.apache.flink.api.common.accumulators.LongMaximum;
import org.apache.flink.api.common.accumulators.LongMinimum;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Folds rows, in any order, into accumulators. A row is its key, window end, count, sum, minimum and maximum. */
final class Digest extends AbstractStreamOperator<Void>
        implements OneInputStreamOperator<long[], Void>, BoundedOneInput {
    private long rows;
    private long digest;

    @Override
    public void processElement(StreamRecord<long[]> element) {
        long[] row = element.getValue();
        rows++;
        digest += Events.mix(
                Events.mix(Events.mix(row[1] << 20 | row[0]) ^ (row[2] << 20 | row[4] << 10 | row[5])) ^ row[3]);
    }

    @Override
    public void endInput() {
        getRuntimeContext().getLongCounter("rows").add(rows);
        getRuntimeContext().getLongCounter("digest").add(digest);
        getRuntimeContext().addAccumulator("began", new LongMinimum(Events.beganMillis));
        getRuntimeContext().addAccumulator("ended", new LongMaximum(System.currentTimeMillis()));
    }
}
