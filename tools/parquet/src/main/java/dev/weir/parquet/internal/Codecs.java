package dev.weir.parquet.internal;

import com.github.luben.zstd.Zstd;
import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Compresses and expands pages. Parquet's own factory would need Hadoop's runtime. */
public final class Codecs implements CompressionCodecFactory {
    static final CompressionCodecName WRITTEN = CompressionCodecName.ZSTD;

    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName codec) {
        return new Compressor();
    }

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
        return new Expander(codec);
    }

    @Override
    public void release() {}

    private static byte[] array(BytesInput page) throws IOException {
        return page.toInputStream().readNBytes(Math.toIntExact(page.size()));
    }

    private static final class Compressor implements BytesInputCompressor {
        @Override
        public BytesInput compress(BytesInput page) throws IOException {
            return BytesInput.from(Zstd.compress(array(page)));
        }

        @Override
        public CompressionCodecName getCodecName() {
            return WRITTEN;
        }

        @Override
        public void release() {}
    }

    private record Expander(CompressionCodecName codec) implements BytesInputDecompressor {
        @Override
        public BytesInput decompress(BytesInput page, int size) throws IOException {
            return BytesInput.from(expand(array(page), size));
        }

        @Override
        public void decompress(ByteBuffer page, int compressedSize, ByteBuffer into, int size) throws IOException {
            byte[] compressed = new byte[compressedSize];
            page.get(compressed);
            into.put(expand(compressed, size));
        }

        @Override
        public void release() {}

        private byte[] expand(byte[] page, int size) throws IOException {
            byte[] expanded = size == 0
                    ? new byte[0]
                    : switch (codec) {
                        case UNCOMPRESSED -> page;
                        case ZSTD -> Zstd.decompress(page, size);
                        case SNAPPY -> expandBlock(new SnappyDecompressor(), page, size);
                        case LZ4_RAW -> expandBlock(new Lz4Decompressor(), page, size);
                        case GZIP -> gunzip(page, size);
                        default ->
                            throw new IOException("it is compressed with " + codec
                                    + ". Write it with Snappy, Zstandard, gzip or LZ4_RAW");
                    };
            if (expanded.length != size) {
                throw new IOException("a page has " + expanded.length + " bytes, and should have " + size);
            }
            return expanded;
        }

        private static byte[] expandBlock(Decompressor format, byte[] page, int size) {
            byte[] expanded = new byte[size];
            int length = format.decompress(page, 0, page.length, expanded, 0, size);
            return length == size ? expanded : Arrays.copyOf(expanded, length);
        }

        private static byte[] gunzip(byte[] page, int size) throws IOException {
            try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(page))) {
                return in.readNBytes(size);
            }
        }
    }
}
