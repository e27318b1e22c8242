package dev.weir.delta;

import dev.weir.Query;
import dev.weir.parquet.Counts;
import io.delta.kernel.Operation;
import io.delta.kernel.Scan;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Table;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.apache.hadoop.conf.Configuration;

/** Reads a table with Kernel's own scan, over Hadoop's file system and codecs rather than ours. */
final class Scans {
    static final Engine ENGINE = DefaultEngine.create(new Configuration());

    private Scans() {}

    static Snapshot latest(Path table) {
        return Table.forPath(ENGINE, table.toString()).getLatestSnapshot(ENGINE);
    }

    /** Makes a table for the rows of {@link Counts}, as another program would. */
    static void create(Path table, Map<String, String> properties) throws IOException {
        create(table, TableSchema.of(Counts.query(Query.Mode.APPEND).columns()).type(), properties);
    }

    static void create(Path table, StructType schema, Map<String, String> properties) throws IOException {
        Table.forPath(ENGINE, Files.createDirectories(table).toString())
                .createTransactionBuilder(ENGINE, "test", Operation.CREATE_TABLE)
                .withSchema(ENGINE, schema)
                .withTableProperties(ENGINE, properties)
                .build(ENGINE)
                .commit(ENGINE, CloseableIterable.emptyIterable());
    }

    static int fileCount(Snapshot snapshot) {
        return snapshot.getScanBuilder().build().getScanFiles(ENGINE).toInMemoryList().stream()
                .mapToInt(files -> files.getRows().toInMemoryList().size())
                .sum();
    }

    static List<String> rows(Path table) throws IOException {
        return rows(latest(table));
    }

    /** Each row's values joined by a bar, in no order. */
    static List<String> rows(Snapshot snapshot) throws IOException {
        Scan scan = snapshot.getScanBuilder().build();
        Row state = scan.getScanState(ENGINE);
        List<String> rows = new ArrayList<>();
        for (FilteredColumnarBatch files : scan.getScanFiles(ENGINE).toInMemoryList()) {
            for (Row file : files.getRows().toInMemoryList()) {
                var physical = ENGINE.getParquetHandler()
                        .readParquetFiles(
                                Utils.singletonCloseableIterator(InternalScanFileUtils.getAddFileStatus(file)),
                                ScanStateRow.getPhysicalDataReadSchema(state),
                                Optional.empty())
                        .map(FileReadResult::getData);
                Scan.transformPhysicalData(ENGINE, state, file, physical)
                        .toInMemoryList()
                        .forEach(batch -> add(batch, rows));
            }
        }
        return rows;
    }

    private static void add(FilteredColumnarBatch batch, List<String> rows) {
        var data = batch.getData();
        for (int row = 0; row < data.getSize(); row++) {
            StringJoiner values = new StringJoiner("|");
            for (int column = 0; column < data.getSchema().length(); column++) {
                var vector = data.getColumnVector(column);
                values.add(String.valueOf(VectorUtils.getValueAsObject(vector, vector.getDataType(), row)));
            }
            rows.add(values.toString());
        }
    }
}
