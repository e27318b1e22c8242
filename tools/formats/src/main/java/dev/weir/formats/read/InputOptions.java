package dev.weir.formats.read;

import dev.weir.formats.internal.text.Limits;
import dev.weir.formats.internal.value.TimeFormat;
import dev.weir.internal.value.ZoneOffsets;
import java.io.InputStream;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How to read. What is not given is detected. Immutable. */
public final class InputOptions {
    /** What happens at the end of a file. */
    public enum Mode {
        /** The source ends. */
        TO_END,
        /** Reading stops and the source stays open. A last line with no line end is left for the next run. */
        AVAILABLE_NOW,
        /** Reading goes on as files grow, rotate or appear. */
        FOLLOW
    }

    final @Nullable InputFormat format;
    final byte delimiter;
    final byte decimalMark;
    final List<String> columns;
    final List<String> mentioned;
    final TimeFormat timeFormat;
    final ZoneOffsets zone;
    final @Nullable String records;
    final Mode mode;
    final boolean resumable;
    final boolean keepsRaw;
    final InputStream standardInput;
    final Consumer<String> onWarning;
    final @Nullable ParquetOpener parquet;

    private InputOptions(Builder builder) {
        format = builder.format;
        delimiter = builder.delimiter;
        decimalMark = builder.decimalMark;
        columns = builder.columns;
        mentioned = builder.mentioned;
        timeFormat = builder.timeFormat;
        zone = new ZoneOffsets(builder.zone);
        records = builder.records;
        mode = builder.mode;
        resumable = builder.resumable;
        keepsRaw = builder.keepsRaw;
        standardInput = builder.standardInput;
        onWarning = builder.onWarning;
        parquet = builder.parquet;
    }

    public static Builder builder() {
        return new Builder();
    }

    public Mode mode() {
        return mode;
    }

    public Consumer<String> onWarning() {
        return onWarning;
    }

    /** A wrong option is an {@link IllegalArgumentException}. */
    public static final class Builder {
        private @Nullable InputFormat format;
        private @Nullable ParquetOpener parquet;
        private @Nullable String records;
        private byte delimiter;
        private byte decimalMark;
        private List<String> columns = List.of();
        private List<String> mentioned = List.of();
        private TimeFormat timeFormat = TimeFormat.DETECTED;
        private ZoneId zone = ZoneOffset.UTC;
        private Mode mode = Mode.TO_END;
        private boolean resumable = true;
        private boolean keepsRaw = true;
        private InputStream standardInput = System.in;
        private Consumer<String> onWarning =
                warning -> System.getLogger("dev.weir.formats").log(System.Logger.Level.WARNING, warning);

        private Builder() {}

        /** Sets the format. By default it is detected from the first bytes of each input. */
        public Builder format(InputFormat format) {
            this.format = format;
            return this;
        }

        /**
         * Whether each event carries its record as it came, which is the default. Without that, reading is faster, but
         * a reject has only its line, and a journal cannot be parsed again.
         */
        public Builder keepRaw(boolean keepsRaw) {
            this.keepsRaw = keepsRaw;
            return this;
        }

        /** One ASCII character, or {@code tab} or {@code \t} spelled out. */
        public Builder delimiter(String delimiter) {
            String text = delimiter.equals("\\t") || delimiter.equalsIgnoreCase("tab") ? "\t" : delimiter;
            if (text.length() != 1 || text.charAt(0) > 126 || "\0\"\r\n".contains(text)) {
                throw new IllegalArgumentException(
                        "the delimiter is one ASCII character other than a quote or a line end, not '" + text + "'");
            }
            this.delimiter = (byte) text.charAt(0);
            return this;
        }

        /** A point or a comma: {@code --decimal-mark}, which settles what {@code 1,234} means. */
        public Builder decimalMark(char mark) {
            if (mark != '.' && mark != ',') {
                throw new IllegalArgumentException("the decimal mark is '.' or ',', not '" + mark + "'");
            }
            decimalMark = (byte) mark;
            return this;
        }

        /**
         * Makes a record of each element of the JSON array at this path, with the fields of the message around it too.
         */
        public Builder records(String path) {
            records = path;
            return this;
        }

        /** Names the columns of CSV that has no header, or the elements of records that are JSON arrays. */
        public Builder columns(List<String> names) {
            if (names.size() > Limits.COLUMNS) {
                throw new IllegalArgumentException("there can be at most " + Limits.COLUMNS + " columns");
            }
            columns = List.copyOf(names);
            return this;
        }

        /** The columns that the query names. The header is the first of the top 20 lines that holds one of them. */
        public Builder mentioned(Collection<String> names) {
            mentioned = List.copyOf(names);
            return this;
        }

        /**
         * An epoch's unit (s, ms, us or ns), {@code excel} for a spreadsheet's serial days, or a pattern of
         * {@link java.time.format.DateTimeFormatter}.
         */
        public Builder timeFormat(String format) {
            timeFormat = TimeFormat.of(format);
            return this;
        }

        /** The zone of times that have no offset. The default is UTC. */
        public Builder zone(ZoneId zone) {
            this.zone = zone;
            return this;
        }

        /** The default is {@link Mode#TO_END}. */
        public Builder mode(Mode mode) {
            this.mode = mode;
            return this;
        }

        /**
         * Whether events carry their position, which a restart needs. The default is true; without a journal, false is
         * faster.
         */
        public Builder resumable(boolean resumable) {
            this.resumable = resumable;
            return this;
        }

        /** What the input {@code -} reads. The default is {@link System#in}. It is never closed. */
        public Builder standardInput(InputStream stream) {
            standardInput = stream;
            return this;
        }

        /**
         * Sets the handler of warnings that stop nothing, such as a truncated file. By default they are logged. It is
         * called on the thread that opens or reads the input. An HTTP listener calls it from several threads.
         */
        public Builder onWarning(Consumer<String> handler) {
            onWarning = handler;
            return this;
        }

        /** Lets files be Parquet. Each row is then a record of JSON Lines. */
        public Builder parquet(ParquetOpener opener) {
            parquet = opener;
            return this;
        }

        public InputOptions build() {
            return new InputOptions(this);
        }
    }
}
