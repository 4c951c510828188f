// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.architecture;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassReader;

/** The classes of all published modules. */
final class Product {
    static final String ROOT = "io.github.flinkdb2";
    static final String INTERNAL = ROOT + ".internal";
    static final String TESTKIT = ROOT + ".testkit..";

    static final JavaClasses CLASSES =
            new ClassFileImporter()
                    .withImportOption(new ImportOption.DoNotIncludeTests())
                    .importPackages(ROOT);

    private static final int STRING_CONSTANT = 8;

    private Product() {}

    /** A class's string literals. ArchUnit does not read them, so this reads the constant pool. */
    static List<String> stringsOf(JavaClass type) {
        try (InputStream bytes = type.getSource().orElseThrow().getUri().toURL().openStream()) {
            ClassReader reader = new ClassReader(bytes);
            char[] buffer = new char[reader.getMaxStringLength()];
            List<String> strings = new ArrayList<>();
            for (int i = 1; i < reader.getItemCount(); i++) {
                int offset = reader.getItem(i);
                if (offset > 0 && reader.readByte(offset - 1) == STRING_CONSTANT) {
                    // The compiler joins the literals of a concatenation with these two marks.
                    String joined = (String) reader.readConst(i, buffer);
                    strings.addAll(List.of(joined.split("[\u0001\u0002]")));
                }
            }
            return strings;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
