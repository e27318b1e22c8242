package dev.weir.formats.write;

import dev.weir.Expr;
import dev.weir.Values;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A reusable byte buffer that encoders append to. It grows as needed, and never shrinks. */
final class OutputBuffer {
    private byte[] array = new byte[256];
    private ByteBuffer view = ByteBuffer.wrap(array);
    private int length;

    static OutputBuffer of(String text) {
        OutputBuffer bytes = new OutputBuffer();
        byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
        bytes.add(utf8, 0, utf8.length);
        return bytes;
    }

    int length() {
        return length;
    }

    byte at(int index) {
        return array[index];
    }

    byte[] array() {
        return array;
    }

    ByteBuffer view() {
        return view.clear().limit(length);
    }

    void clear() {
        length = 0;
    }

    void add(int oneByte) {
        reserve(1);
        array[length++] = (byte) oneByte;
    }

    void add(OutputBuffer other) {
        add(other.array, 0, other.length);
    }

    void add(byte[] bytes, int offset, int count) {
        reserve(count);
        System.arraycopy(bytes, offset, array, length, count);
        length += count;
    }

    void addAscii(CharSequence text) {
        int count = text.length();
        reserve(count);
        for (int i = 0; i < count; i++) {
            array[length++] = (byte) text.charAt(i);
        }
    }

    void addText(Values values, Expr.OfText column) {
        reserve(values.utf8Length(column));
        length += values.utf8(column, array, length);
    }

    /** A backslash, a u and four hexadecimal digits. */
    void addUnicodeEscape(int character) {
        addAscii("\\u");
        for (int shift = 12; shift >= 0; shift -= 4) {
            add(Character.forDigit((character >> shift) & 15, 16));
        }
    }

    void repeat(char character, int count) {
        for (int i = 0; i < count; i++) {
            add(character);
        }
    }

    @Override
    public String toString() {
        return new String(array, 0, length, StandardCharsets.UTF_8);
    }

    private void reserve(int count) {
        if (count > array.length - length) {
            array = Arrays.copyOf(array, Math.max(Math.addExact(length, count), array.length * 2));
            view = ByteBuffer.wrap(array);
        }
    }
}
