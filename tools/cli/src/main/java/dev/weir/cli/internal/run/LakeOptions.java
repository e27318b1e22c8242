package dev.weir.cli.internal.run;

import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Parsers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code parquet:DIR} and {@code delta:DIR}. */
public final class LakeOptions {
    static final String PARQUET = "parquet:";
    static final String DELTA = "delta:";

    @Option(
            names = "--roll-size",
            paramLabel = "SIZE",
            description = "Finish a Parquet or Delta file at this size. Default: 128MB.")
    @Nullable
    String rollSize;

    @Option(
            names = "--roll-every",
            paramLabel = "D",
            description = "Finish a Parquet or Delta file this often. Default: 10s.")
    @Nullable
    Duration rollEvery;

    @Option(
            names = "--microseconds",
            description = "Write times to Parquet in microseconds, which Spark needs, not nanoseconds.")
    public boolean microseconds;

    static boolean isLake(String target) {
        return target.startsWith(PARQUET) || target.startsWith(DELTA);
    }

    public static Path directory(String target) {
        String name = target.substring(target.indexOf(':') + 1);
        if (name.isEmpty() || name.contains("://")) {
            throw Failure.wrongUse("--output " + target.substring(0, target.indexOf(':') + 1)
                    + " needs a local directory after the colon");
        }
        return Path.of(name);
    }

    public Optional<Long> rollBytes() {
        return Optional.ofNullable(rollSize).map(size -> Parsers.size("--roll-size", size));
    }

    public Optional<Duration> rollInterval() {
        return Optional.ofNullable(rollEvery);
    }

    void check(List<OutputOptions> outputs) {
        for (OutputOptions output : outputs) {
            if (isLake(output.target) && output.format != null) {
                throw Failure.wrongUse(output.option("format") + " is for text, and does not apply to "
                        + output.targetOption() + " " + output.target);
            }
        }
        if (outputs.stream().noneMatch(output -> isLake(output.target))
                && (rollSize != null || rollEvery != null || microseconds)) {
            throw Failure.wrongUse(
                    "--roll-size, --roll-every and --microseconds need --output parquet:DIR or delta:DIR");
        }
    }
}
