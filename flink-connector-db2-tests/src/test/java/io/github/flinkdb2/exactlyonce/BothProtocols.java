// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import io.github.flinkdb2.support.Delivery;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each test of a class under XA, and again under the staged protocol. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedClass(name = "{0}")
@EnumSource(
        value = Delivery.class,
        names = {"XA", "STAGED"})
@interface BothProtocols {}
