package dev.weir.bench;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Source;
import dev.weir.bench.common.Generator;
import dev.weir.bench.common.Workload;
import java.nio.charset.StandardCharsets;

/** A workload whose keys are texts of twelve bytes, taken from a buffer as a gateway's decoder would take them. */
final class TextKeyJob extends NumberJob {
    private static final String PREFIX = "device";
    private static final int LENGTH = PREFIX.length() + 6;

    private final Expr.OfText name = fields.text("name");
    private final byte[] written = (PREFIX + "000000").getBytes(StandardCharsets.US_ASCII);
    private final byte[] read = new byte[LENGTH];

    TextKeyJob(Workload workload) {
        super(workload);
    }

    @Override
    public Query query() {
        return query(Query.groupBy(name));
    }

    @Override
    public void feed(Source source, long from, long to) {
        for (long i = from; i < to; i++) {
            long h = Generator.splitmix64(i);
            for (int at = LENGTH - 1, rest = Generator.key(h, workload.keys); at >= PREFIX.length(); at--, rest /= 10) {
                written[at] = (byte) ('0' + rest % 10);
            }
            source.event(Generator.time(i, h) * NANOS_PER_MS)
                    .set(name, written, 0, LENGTH)
                    .set(value, workload.payload(h))
                    .add();
        }
    }

    @Override
    int key(Row row) {
        row.utf8(name, read, 0);
        int number = 0;
        for (int at = PREFIX.length(); at < LENGTH; at++) {
            number = 10 * number + read[at] - '0';
        }
        return number;
    }
}
