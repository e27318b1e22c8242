package dev.weir.flink;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.util.CloseableIterator;

/** Runs many streams as one job, since starting Flink costs more than any of them. */
final class Streams {
    private Streams() {}

    static DataStream<String> withRejects(SingleOutputStreamOperator<String> rows) {
        return rows.map(row -> row, Types.STRING)
                .setParallelism(rows.getParallelism())
                .union(rows.getSideOutput(FlinkQuery.REJECTS)
                        .map(reject -> TradeQuery.describe(reject.reason(), reject.line()), Types.STRING));
    }

    /** Each stream's elements, in the order of each task that gave them. */
    static List<List<String>> collect(List<DataStream<String>> streams) throws Exception {
        List<List<String>> results = new ArrayList<>();
        DataStream<Tuple2<Integer, String>> all = null;
        for (DataStream<String> stream : streams) {
            int number = results.size();
            results.add(new ArrayList<>());
            DataStream<Tuple2<Integer, String>> numbered = stream.map(
                            line -> Tuple2.of(number, line),
                            Types.<Tuple2<Integer, String>>TUPLE(Types.INT, Types.STRING))
                    .setParallelism(1);
            all = all == null ? numbered : all.union(numbered);
        }
        try (CloseableIterator<Tuple2<Integer, String>> lines = all.executeAndCollect()) {
            lines.forEachRemaining(line -> results.get(line.f0).add(line.f1));
        }
        return results;
    }
}
