package dev.weir.parquet;

import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.weir.parquet.internal.Codecs;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** A Parquet file, a row to a line. */
final class JsonLines extends InputStream {
    private static final int ROWS_AT_ONCE = 256;

    private final ParquetFileReader file;
    private final LongConsumer progress;
    private final double bytesPerRow;
    private final MessageType schema;
    private final JsonValues.Writer rowWriter;
    private final ByteArrayOutputStream text = new ByteArrayOutputStream();
    private final JsonGenerator json;
    private InputStream ready = InputStream.nullInputStream();
    private @Nullable RecordReader<Group> rowGroup;
    private int nextRowGroup;
    private long rowsLeft;
    private long rowsDone;

    private JsonLines(ParquetFileReader file, long fileBytes, LongConsumer progress) throws IOException {
        this.progress = progress;
        bytesPerRow = (double) fileBytes / Math.max(1, file.getRecordCount());
        this.file = file;
        schema = file.getFileMetaData().getSchema();
        rowWriter = JsonValues.object(schema);
        // The JDK's digits for a double differ between its versions.
        json = new JsonFactoryBuilder()
                .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
                .rootValueSeparator("")
                .build()
                .createGenerator(text);
    }

    static JsonLines open(Path path, LongConsumer progress) throws IOException {
        ParquetReadOptions options = ParquetReadOptions.builder(new PlainParquetConfiguration())
                .withCodecFactory(new Codecs())
                .usePageChecksumVerification(true)
                .build();
        long fileBytes = Files.size(path);
        ParquetFileReader file;
        try {
            file = ParquetFileReader.open(new LocalInputFile(path), options);
        } catch (RuntimeException e) {
            throw new IOException("its Parquet footer is missing, damaged or encrypted", e);
        }
        try {
            return new JsonLines(file, fileBytes, progress);
        } catch (RuntimeException e) {
            file.close();
            throw unreadable(e);
        }
    }

    @Override
    public int read() throws IOException {
        return fill() ? ready.read() : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        return length == 0 ? 0 : fill() ? ready.read(into, offset, length) : -1;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private boolean fill() throws IOException {
        if (ready.available() > 0) {
            return true;
        }
        text.reset();
        try {
            RecordReader<Group> rows = rowsAhead();
            for (int i = 0; rows != null && i < ROWS_AT_ONCE && rowsLeft > 0; i++, rowsLeft--) {
                rowWriter.write(rows.read(), json);
                json.writeRaw('\n');
                rowsDone++;
            }
        } catch (RuntimeException e) {
            throw unreadable(e);
        }
        json.flush();
        progress.accept(Math.round(rowsDone * bytesPerRow));
        ready = new ByteArrayInputStream(text.toByteArray());
        return text.size() > 0;
    }

    private @Nullable RecordReader<Group> rowsAhead() throws IOException {
        while (rowsLeft == 0 && nextRowGroup < file.getRowGroups().size()) {
            int index = nextRowGroup++;
            rowsLeft = file.getRowGroups().get(index).getRowCount();
            if (rowsLeft > 0) {
                PageReadStore pages = file.readRowGroup(index);
                rowGroup = new ColumnIOFactory(file.getFileMetaData().getCreatedBy())
                        .getColumnIO(schema)
                        .getRecordReader(pages, new GroupRecordConverter(schema));
            }
        }
        return rowGroup;
    }

    private static IOException unreadable(RuntimeException failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        return new IOException(
                "its Parquet data cannot be read (" + (cause.getMessage() == null ? cause : cause.getMessage()) + ")",
                failure);
    }
}
