package dev.weir.parquet;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.util.List;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.Type;

/** Turns Parquet's nesting into JSON's: a struct or a map is an object, and a list is an array. */
final class JsonValues {
    /** Writes a group, or one field of it. */
    @FunctionalInterface
    interface Writer {
        void write(Group group, JsonGenerator json) throws IOException;
    }

    /** Writes one of a field's values. */
    @FunctionalInterface
    private interface Element {
        void write(Group parent, int index, JsonGenerator json) throws IOException;
    }

    private JsonValues() {}

    static Writer object(GroupType type) {
        List<SerializedString> names = type.getFields().stream()
                .map(field -> new SerializedString(field.getName()))
                .toList();
        Writer[] fields = new Writer[names.size()];
        for (int i = 0; i < fields.length; i++) {
            fields[i] = field(type, i);
        }
        return (group, json) -> {
            json.writeStartObject();
            for (int i = 0; i < fields.length; i++) {
                json.writeFieldName(names.get(i));
                fields[i].write(group, json);
            }
            json.writeEndObject();
        };
    }

    private static Writer field(GroupType parent, int field) {
        Element element = element(parent.getType(field), field);
        if (parent.getType(field).isRepetition(Type.Repetition.REPEATED)) {
            return array(field, element);
        }
        return (group, json) -> {
            if (group.getFieldRepetitionCount(field) == 0) {
                json.writeNull();
            } else {
                element.write(group, 0, json);
            }
        };
    }

    private static Element element(Type type, int field) {
        if (type.isPrimitive()) {
            Scalar scalar = Scalar.of(type.asPrimitiveType(), field);
            return scalar::write;
        }
        Writer nested = nested(type.asGroupType());
        return (parent, index, json) -> nested.write(parent.getGroup(field, index), json);
    }

    private static Writer nested(GroupType type) {
        LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
        if (type.getFieldCount() != 1 || !type.getType(0).isRepetition(Type.Repetition.REPEATED)) {
            return object(type);
        } else if (logical instanceof ListLogicalTypeAnnotation) {
            return list(type);
        } else if (logical instanceof MapLogicalTypeAnnotation || logical instanceof MapKeyValueTypeAnnotation) {
            return map(type);
        }
        return object(type);
    }

    /** In the lists of older writers, the repeated field is itself the element. */
    private static Writer list(GroupType type) {
        Type repeated = type.getType(0);
        if (repeated.isPrimitive()
                || repeated.asGroupType().getFieldCount() != 1
                || repeated.getName().equals("array")
                || repeated.getName().equals(type.getName() + "_tuple")) {
            return field(type, 0);
        }
        Writer element = field(repeated.asGroupType(), 0);
        return array(0, (list, index, json) -> element.write(list.getGroup(0, index), json));
    }

    private static Writer map(GroupType type) {
        GroupType entry = type.getType(0).asGroupType();
        if (entry.getFieldCount() != 2 || !entry.getType(0).isPrimitive()) {
            return field(type, 0);
        }
        Scalar key = Scalar.of(entry.getType(0).asPrimitiveType(), 0);
        Writer value = field(entry, 1);
        return (map, json) -> {
            json.writeStartObject();
            for (int i = 0; i < map.getFieldRepetitionCount(0); i++) {
                json.writeFieldName(key.text().read(map.getGroup(0, i), 0));
                value.write(map.getGroup(0, i), json);
            }
            json.writeEndObject();
        };
    }

    private static Writer array(int field, Element element) {
        return (group, json) -> {
            json.writeStartArray();
            for (int i = 0; i < group.getFieldRepetitionCount(field); i++) {
                element.write(group, i, json);
            }
            json.writeEndArray();
        };
    }
}
