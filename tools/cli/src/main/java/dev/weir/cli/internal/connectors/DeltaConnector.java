package dev.weir.cli.internal.connectors;

import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.cli.internal.run.LakeOptions;
import dev.weir.cli.internal.run.OutputConnector;
import dev.weir.cli.internal.run.OutputOptions;
import dev.weir.cli.internal.run.PlannedQuery;
import dev.weir.delta.DeltaOutput;

/** {@code --output delta:DIR}. */
public final class DeltaConnector implements OutputConnector {
    @Override
    public Sink<Row> open(PlannedQuery plan, OutputOptions options, boolean resumable) {
        DeltaOutput output = DeltaOutput.to(LakeOptions.directory(options.target));
        options.lake.rollBytes().ifPresent(output::rollAt);
        options.lake.rollInterval().ifPresent(output::rollEvery);
        if (!resumable) {
            output.requireNew();
        }
        return output.sink(plan.query(), plan.typedColumns());
    }
}
