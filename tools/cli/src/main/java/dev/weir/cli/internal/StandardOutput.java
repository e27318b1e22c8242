package dev.weir.cli.internal;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Standard output, telling a reader that has left from a real failure such as a full disk. It is never closed. */
final class StandardOutput extends OutputStream {
    /** Nobody reads the output any more, as after {@code | head}. */
    static final class ReaderLeft extends IOException {
        ReaderLeft(IOException cause) {
            super("standard output was closed", cause);
        }
    }

    /** Any other failure. */
    static final class WriteFailed extends IOException {
        WriteFailed(IOException cause) {
            super("cannot write to standard output: " + cause.getMessage(), cause);
        }
    }

    private final FileOutputStream out = new FileOutputStream(FileDescriptor.out);

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            out.write(bytes, offset, length);
        } catch (IOException e) {
            throw isPipe() ? new ReaderLeft(e) : new WriteFailed(e);
        }
    }

    /** Tells a pipe by its lack of a position, since the text of the "Broken pipe" error depends on the locale. */
    private boolean isPipe() {
        try {
            return out.getChannel().position() < 0;
        } catch (IOException notSeekable) {
            return true;
        }
    }
}
