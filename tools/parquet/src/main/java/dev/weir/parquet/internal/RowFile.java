package dev.weir.parquet.internal;

import dev.weir.Row;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.RecordConsumer;
import org.jspecify.annotations.Nullable;

/** One Parquet file being written. */
public final class RowFile {
    /** A row group is held in memory until it is full. */
    private static final long ROW_GROUP_BYTES = 32 << 20;

    private final Path path;
    private final FileOutputStream file;
    private final ParquetWriter<Row> writer;
    private long rows;

    public RowFile(Path path, RowLayout layout) throws IOException {
        this.path = path;
        file = new FileOutputStream(path.toFile());
        writer = new Builder(new Target(file), layout)
                .withConf(new PlainParquetConfiguration())
                .withCodecFactory(new Codecs())
                .withCompressionCodec(Codecs.WRITTEN)
                .withRowGroupSize(ROW_GROUP_BYTES)
                .build();
    }

    public void add(Row row) throws IOException {
        writer.write(row);
        rows++;
    }

    public Path path() {
        return path;
    }

    public long rows() {
        return rows;
    }

    /** An estimate, in which the newest page of each column is not yet compressed. */
    public long bytes() {
        return writer.getDataSize();
    }

    /** Writes the footer, and forces the file to disk. */
    public void finish() throws IOException {
        try (file) {
            writer.close();
            file.getFD().sync();
        }
    }

    public void discard() throws IOException {
        file.close();
        Files.deleteIfExists(path);
    }

    private static final class Builder extends ParquetWriter.Builder<Row, Builder> {
        private final RowLayout layout;

        Builder(OutputFile file, RowLayout layout) {
            super(file);
            this.layout = layout;
        }

        @Override
        protected Builder self() {
            return this;
        }

        @Override
        protected WriteSupport<Row> getWriteSupport(ParquetConfiguration unused) {
            return new Support(layout);
        }

        @Override
        @SuppressWarnings("deprecation")
        protected WriteSupport<Row> getWriteSupport(Configuration unused) {
            return new Support(layout);
        }
    }

    private static final class Support extends WriteSupport<Row> {
        private final RowLayout layout;
        private @Nullable RecordConsumer consumer;

        Support(RowLayout layout) {
            this.layout = layout;
        }

        @Override
        public WriteContext init(ParquetConfiguration unused) {
            return new WriteContext(layout.schema, Map.of());
        }

        @Override
        @SuppressWarnings("deprecation")
        public WriteContext init(Configuration unused) {
            return new WriteContext(layout.schema, Map.of());
        }

        @Override
        public void prepareForWrite(RecordConsumer next) {
            consumer = next;
        }

        @Override
        public void write(Row row) {
            layout.write(row, Objects.requireNonNull(consumer));
        }
    }

    /** Leaves the file open, since Parquet can neither force a file nor abandon one. */
    private static final class Target extends PositionOutputStream implements OutputFile {
        private final OutputStream out;
        private long position;

        Target(OutputStream file) {
            out = new BufferedOutputStream(file, 64 << 10);
        }

        @Override
        public PositionOutputStream create(long blockSizeHint) {
            return this;
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSizeHint) {
            return this;
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int value) throws IOException {
            out.write(value);
            position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
            position += length;
        }

        @Override
        public void close() throws IOException {
            out.flush();
        }
    }
}
