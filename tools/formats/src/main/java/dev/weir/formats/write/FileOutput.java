package dev.weir.formats.write;

import java.io.IOException;

/** A regular file that is written from its start. */
record FileOutput(LockedFile file) implements Output {
    @Override
    public boolean open() throws IOException {
        file.lockOrCreate();
        file.cutAfterContent();
        return true;
    }

    @Override
    public void write(Bytes bytes) throws IOException {
        file.append(bytes);
    }

    @Override
    public void flush() throws IOException {
        file.checkUnchanged();
    }

    @Override
    public void close() throws IOException {
        try (file) {
            file.checkAtClose();
        }
    }
}
