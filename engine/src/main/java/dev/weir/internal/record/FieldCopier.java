package dev.weir.internal.record;

import dev.weir.internal.plan.Node;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import java.util.List;
import java.util.function.Consumer;

/** Moves each field of an older schema to its place in the current one. The fields that it lacked are null. */
public final class FieldCopier implements Rewriter {
    private static final int ABSENT = -1;

    private final Replacements out;

    /** For each current column, the stored one. */
    private final int[] origins;

    public FieldCopier(List<Node.Field> stored, List<Node.Field> current) {
        out = new Replacements(current.stream().map(Node.Field::type).toList());
        origins = current.stream()
                .mapToInt(field -> stored.stream()
                        .filter(field::isLike)
                        .mapToInt(Node.Field::index)
                        .findFirst()
                        .orElse(ABSENT))
                .toArray();
        origins[Node.Field.PROCESSING_TIME.index()] = ABSENT;
    }

    @Override
    public void rewrite(RecordView record, String source, String context, Consumer<byte[]> replacements) {
        record.decodeRest();
        for (int lane = 0; lane < record.count; lane++) {
            out.begin(record, lane);
            for (int column = 0; column < origins.length; column++) {
                if (origins[column] != ABSENT) {
                    copy(record, lane, column);
                }
            }
            if (record.isMalformed(lane)) {
                out.batch.setMalformed(record.malformation(lane));
            }
            out.batch.add();
            out.end(record, lane, replacements);
        }
    }

    private void copy(RecordView record, int lane, int column) {
        Vector from = record.columns[origins[column]];
        if (from.states[lane] == Vector.BAD) {
            out.batch.setBad(column, record.note(lane, origins[column]));
        } else if (from.isPresent(lane)) {
            out.batch.chargeText(from.type == Type.TEXT ? from.textLength(lane) : 0);
            out.batch.columns[column].copy(out.batch.count, from, lane, 1);
        }
    }
}
