package dev.weir.cli.internal.run;

import dev.weir.cli.internal.Failure;
import dev.weir.formats.read.InputFormat;
import dev.weir.formats.read.InputOptions;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How text becomes events. */
public final class ReadOptions {
    @Option(
            names = "--time-format",
            paramLabel = "FORMAT",
            description = "s, ms, us, ns, excel or a pattern such as 'dd/MM/yyyy HH:mm'. Default: detected.")
    @Nullable
    String timeFormat;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "The zone of windows, of times without an offset, and of the output. Default: UTC.")
    ZoneId zone = ZoneOffset.UTC;

    @Option(
            names = "--input-format",
            paramLabel = "FORMAT",
            description = "csv, jsonl, json or influx. Default: detected.")
    @Nullable
    String format;

    @Option(names = "--delimiter", paramLabel = "C", description = "CSV's separator, or tab. Default: detected.")
    @Nullable
    String delimiter;

    @Option(names = "--decimal-mark", paramLabel = "C", description = "A point or a comma. Default: detected.")
    @Nullable
    Character decimalMark;

    @Option(names = "--columns", paramLabel = "A,B,...", description = "The columns of CSV that has no header.")
    String columns = "";

    public ZoneId zone() {
        return zone;
    }

    /** The options for reading the named columns. */
    public InputOptions.Builder builder(List<String> mentioned) {
        try {
            InputOptions.Builder options =
                    InputOptions.builder().zone(zone).columns(names(columns)).mentioned(mentioned);
            if (timeFormat != null) {
                options.timeFormat(timeFormat);
            }
            if (format != null) {
                options.format(InputFormat.named(format));
            }
            if (delimiter != null) {
                options.delimiter(delimiter);
            }
            if (decimalMark != null) {
                options.decimalMark(decimalMark);
            }
            return options;
        } catch (IllegalArgumentException e) {
            throw Failure.wrongUse(e);
        }
    }

    public Settings settings() {
        return new Settings()
                .with("--time-format", timeFormat)
                .with("--zone", zone.equals(ZoneOffset.UTC) ? null : zone)
                .with("--input-format", format)
                .with("--delimiter", delimiter)
                .with("--decimal-mark", decimalMark)
                .with("--columns", columns);
    }

    static List<String> names(String commaSeparated) {
        return commaSeparated.isBlank()
                ? List.of()
                : Arrays.stream(commaSeparated.split(",", -1))
                        .map(String::strip)
                        .toList();
    }
}
