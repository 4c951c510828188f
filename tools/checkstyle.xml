<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is the formatter's job. These rules are about structure. -->
<module name="Checker">
    <property name="charset" value="UTF-8"/>
    <module name="FileLength"><property name="max" value="500"/></module>
    <module name="TreeWalker">
        <module name="AvoidStarImport"/>
        <module name="UnusedImports"/>
        <module name="IllegalImport">
            <property name="illegalPkgs" value="sun, org.apache.flink.shaded, org.junit.Assert"/>
        </module>
        <module name="NeedBraces"/>
        <module name="EmptyCatchBlock"/>
        <module name="EqualsHashCode"/>
        <module name="FallThrough"/>
        <module name="StringLiteralEquality"/>
        <module name="OneTopLevelClass"/>
        <module name="ModifierOrder"/>
        <module name="UnusedLocalVariable"/>
        <module name="ConstantName"/>
        <module name="MemberName"/>
        <module name="MethodName"/>
        <module name="TypeName"/>
        <module name="MissingJavadocType"><property name="scope" value="public"/></module>
        <module name="MethodLength"><property name="max" value="80"/></module>
        <module name="CyclomaticComplexity">
            <property name="max" value="15"/>
            <property name="switchBlockAsSingleDecisionPoint" value="true"/>
        </module>
    </module>
</module>
