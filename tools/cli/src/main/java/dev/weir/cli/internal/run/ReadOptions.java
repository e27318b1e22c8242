package dev.weir.cli.internal.run;

import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Parsers;
import dev.weir.formats.read.InputFormat;
import dev.weir.formats.read.InputOptions;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Option;

/** How text becomes events. Each option can be given for one stream, as NAME=VALUE. */
public final class ReadOptions {
    @Option(
            names = "--time-format",
            paramLabel = "FORMAT",
            description = "s, ms, us, ns, excel or a pattern such as 'dd/MM/yyyy HH:mm'. Default: detected.")
    List<String> timeFormat = new ArrayList<>();

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "The zone of windows, of times without an offset, and of the output. Default: UTC.")
    List<String> zone = new ArrayList<>();

    @Option(
            names = "--input-format",
            paramLabel = "FORMAT",
            description = "csv, jsonl, json, influx or lines. Default: detected.")
    List<String> format = new ArrayList<>();

    @Option(names = "--delimiter", paramLabel = "C", description = "CSV's separator, or tab. Default: detected.")
    List<String> delimiter = new ArrayList<>();

    @Option(names = "--decimal-mark", paramLabel = "C", description = "A point or a comma. Default: detected.")
    List<String> decimalMark = new ArrayList<>();

    @Option(
            names = "--columns",
            paramLabel = "A,B,...",
            description = "The columns of CSV that has no header, or of JSON arrays.")
    List<String> columns = new ArrayList<>();

    @Option(names = "--records", paramLabel = "PATH", description = "Make a record of each element of this JSON array.")
    List<String> records = new ArrayList<>();

    Set<String> streamNames = Set.of();

    /** The zone of windows and of the output. A stream's own serves only to read its times. */
    public ZoneId zone() {
        return zone(PerStream.ALL);
    }

    private ZoneId zone(String stream) {
        String text = values("--zone", zone).of(stream);
        return text == null ? ZoneOffset.UTC : Parsers.zone("--zone", text);
    }

    /** The options for reading the named columns of a stream. */
    public InputOptions.Builder builder(String stream, List<String> mentioned) {
        try {
            InputOptions.Builder options =
                    InputOptions.builder().zone(zone(stream)).mentioned(mentioned);
            value("--columns", columns, stream).map(ReadOptions::names).ifPresent(options::columns);
            value("--records", records, stream).ifPresent(options::records);
            value("--time-format", timeFormat, stream).ifPresent(options::timeFormat);
            value("--input-format", format, stream).map(InputFormat::named).ifPresent(options::format);
            value("--delimiter", delimiter, stream).ifPresent(options::delimiter);
            value("--decimal-mark", decimalMark, stream).map(ReadOptions::mark).ifPresent(options::decimalMark);
            return options;
        } catch (IllegalArgumentException e) {
            throw Failure.wrongUse(e);
        }
    }

    private static char mark(String text) {
        if (text.length() != 1) {
            throw Failure.wrongUse("--decimal-mark is '.' or ',', not '" + text + "'");
        }
        return text.charAt(0);
    }

    public Settings settings() {
        Settings all =
                values("--zone", zone).addTo(new Settings(), text -> Parsers.zone("--zone", text), ZoneOffset.UTC);
        all = values("--time-format", timeFormat).addTo(all);
        all = values("--input-format", format).addTo(all);
        all = values("--delimiter", delimiter).addTo(all);
        all = values("--records", records).addTo(all);
        all = values("--decimal-mark", decimalMark).addTo(all);
        return values("--columns", columns).addTo(all);
    }

    /**
     * An empty value for one stream, as in {@code --delimiter quotes=}, cancels the common value, so it is detected.
     */
    private Optional<String> value(String option, List<String> given, String stream) {
        PerStream values = values(option, given);
        return "".equals(values.own(stream)) ? Optional.empty() : Optional.ofNullable(values.of(stream));
    }

    PerStream values(String option, List<String> given) {
        return PerStream.of(option, given, streamNames);
    }

    static List<String> names(String commaSeparated) {
        return commaSeparated.isBlank()
                ? List.of()
                : Arrays.stream(commaSeparated.split(",", -1))
                        .map(String::strip)
                        .toList();
    }
}
