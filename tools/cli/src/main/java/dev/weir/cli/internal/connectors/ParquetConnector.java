package dev.weir.cli.internal.connectors;

import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.cli.internal.run.LakeOptions;
import dev.weir.cli.internal.run.OutputConnector;
import dev.weir.cli.internal.run.OutputOptions;
import dev.weir.cli.internal.run.PlannedQuery;
import dev.weir.formats.read.ParquetOpener;
import dev.weir.parquet.ParquetInput;
import dev.weir.parquet.ParquetOutput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.function.LongConsumer;

/** {@code --output parquet:DIR}, and Parquet files as input. */
public final class ParquetConnector implements OutputConnector, ParquetOpener {
    @Override
    public InputStream jsonLines(Path file, LongConsumer progress) throws IOException {
        return ParquetInput.jsonLines(file, progress);
    }

    @Override
    public Sink<Row> open(PlannedQuery plan, OutputOptions options, boolean resumable) {
        ParquetOutput output = ParquetOutput.to(LakeOptions.directory(options.target));
        options.lake.rollBytes().ifPresent(output::rollAt);
        options.lake.rollInterval().ifPresent(output::rollEvery);
        if (options.lake.microseconds) {
            output.microseconds();
        }
        if (!resumable) {
            output.requireNew();
        }
        return output.sink(plan.query(), plan.typedColumns());
    }
}
