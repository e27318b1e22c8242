package dev.weir.flink.internal;

import dev.weir.Decimal;
import dev.weir.Event;
import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Weir;
import java.util.Objects;

/**
 * Shards events whose keys are expressions. An engine that only selects the keys computes them, just as the query
 * will, and answers each event with one row or one reject, in order.
 */
final class ComputedKeys {
    private static final int MAX_WAITING = 512;

    private final Expr[] keys;
    private final Batches batches;
    private final EventUnpacker unpacker;
    private final Weir engine;
    private final Source source;
    private final Wire waiting = new Wire();
    private final int[] offsets = new int[MAX_WAITING + 1];
    private final long[] times = new long[MAX_WAITING];
    private byte[] utf8 = new byte[64];
    private int added;
    private int answered;

    ComputedKeys(Schema schema, Query query, Batches batches) {
        this.batches = batches;
        keys = query.partitionKeys().toArray(Expr[]::new);
        unpacker = new EventUnpacker(schema);
        engine = Weir.builder(schema)
                .waiting(Weir.Waiting.THREADLESS)
                .explicitWatermarks()
                .noMaxAhead()
                .query(
                        "keys",
                        Query.builder().zone(query.zone()).select(keys),
                        row -> answer(KeyHash.shard(hash(row), batches.shards())),
                        // An event without a key counts nowhere, so any shard can be the one to say so.
                        reject -> answer(0))
                .start();
        source = engine.addSource("events");
    }

    void add(EventPacker packed) {
        waiting.putBytes(packed.steps.bytes, 0, packed.steps.length);
        times[added] = packed.epochNanos();
        offsets[++added] = waiting.length;
        Event event = source.event();
        if (unpacker.unpackSteps(packed.steps.bytes, 0, event)) {
            event.time(packed.epochNanos());
        }
        event.add();
        if (added == MAX_WAITING) {
            flush();
        }
    }

    void flush() {
        source.commit();
        engine.poll();
        added = 0;
        answered = 0;
        waiting.length = 0;
    }

    private void answer(int shard) {
        int offset = offsets[answered];
        batches.add(shard, times[answered], waiting.bytes, offset, offsets[answered + 1] - offset);
        answered++;
    }

    private long hash(Row row) {
        long hash = 0;
        for (Expr key : keys) {
            hash = KeyHash.combine(hash, row.isNull(key) ? KeyHash.NULL : hash(row, key));
        }
        return hash;
    }

    private long hash(Row row, Expr key) {
        if (key instanceof Expr.OfInteger integer) {
            return row.get(integer);
        } else if (key instanceof Expr.OfDecimal decimal) {
            Decimal value = Objects.requireNonNull(row.get(decimal));
            return value.isCompact() ? KeyHash.of(value.mantissa(), value.scale()) : KeyHash.of(value.toBigDecimal());
        } else if (key instanceof Expr.OfText text) {
            if (utf8.length < row.utf8Length(text)) {
                utf8 = new byte[2 * row.utf8Length(text)];
            }
            return KeyHash.of(utf8, 0, row.utf8(text, utf8, 0));
        } else if (key instanceof Expr.OfDouble real) {
            return KeyHash.of(row.get(real));
        }
        return key instanceof Expr.OfBoolean bool ? KeyHash.of(row.get(bool)) : row.get((Expr.OfTimestamp) key);
    }
}
