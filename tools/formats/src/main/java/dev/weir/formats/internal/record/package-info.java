/** What all formats share: finding a record, and picking its values. */
@NullMarked
package dev.weir.formats.internal.record;

import org.jspecify.annotations.NullMarked;
