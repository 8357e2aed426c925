"""Seeded random Go packages, mostly valid, that give controller-gen one possible output."""

import random

V = "+kubebuilder:validation:"
# Types by what markers suit them. Bundled types are few, as their descriptions have gaps.
_LEAVES = {
    "string": ["string", "[]byte"],
    "integer": ["int", "int32", "uint64", "byte"],
    "other": [
        "bool",
        "metav1.Time",
        "metav1.ObjectMeta",
        "resource.Quantity",
        "intstr.IntOrString",
        "runtime.RawExtension",
        "apiextensionsv1.JSON",
        "metav1.LabelSelector",
    ],
    "array": ["[]metav1.Condition"],
}
_ANYWHERE = [
    [f'{V}XValidation:rule="self != {n}"' for n in range(3)],
    [f"{V}Enum=a;b", f"{V}Enum=1;2"],
    [f"{V}Format=one", f"{V}Format=two"],
    [f"{V}XPreserveUnknownFields", f"{V}XEmbeddedResource", f"{V}XIntOrString"],
    ["+kubebuilder:title=One", '+kubebuilder:title="Two"'],
    ["+kubebuilder:default={}", "+kubebuilder:default=a", "+default=[1]", "+nullable"],
    ["+kubebuilder:example={a: b}", f"{V}Schemaless"],
    ["+optional", "+required", f"{V}Required", f"{V}Optional", "+k8s:required", "+k8s:optional"],
    ["+unknown=1"],
]
# One marker is taken from each row, since two that set one keyword are applied in random order.
_SUITED = {
    "string": [[f"{V}MaxLength=5", f"{V}MaxLength=6"], [f"{V}Pattern=a", f"{V}Pattern=`b`"]],
    "integer": [
        [f"{V}Minimum=0", f"{V}Minimum=-1", "+k8s:minimum=2"],
        [f"{V}ExclusiveMinimum=true", f"{V}ExclusiveMinimum=false", f"{V}MultipleOf=2"],
    ],
    "array": [
        [f"{V}MaxItems=3", f"{V}MinItems=0", f"{V}UniqueItems=true"],
        ["+listType=set", "+listType=atomic", "+listType=map\n// +listMapKey=a"],
        [f"{V}items:Format=one", f"{V}items:Enum=x"],
    ],
    "object": [
        [f"{V}MinProperties=1", f"{V}MinProperties=2", f"{V}MaxProperties=9"],
        ["+mapType=atomic", "+structType=granular"],
    ],
    "other": [],
}
_PROSE = ["Words.", "", "  More words", "TODO: later", "---", "```", "Größe. A longer sentence"]
_PIECES = [
    *"{}{},,;;::-  .'/=",
    *("a", "b c", "true", "false", "null", "1", "20", "08", "1.5", "1e3", "0x1f", "1_0", "é"),
    *('"s"', '"a,b"', '"\\n"', "`r`", '"', "{a: 1}", "{1,2}", "{}", "k: "),
]
_TAKING_ARGUMENTS = [
    *["+kubebuilder:default="] * 4,
    *[f"{V}Enum="] * 2,
    *(f"{V}Format=", f"{V}Minimum=", f"{V}MultipleOf=", f"{V}XValidation:rule=", "+default="),
]


def random_types(seed):
    return _Package(random.Random(seed)).source()


def random_marker(seed):
    chance = random.Random(seed)
    arguments = "".join(chance.choices(_PIECES, k=chance.randint(1, 5)))
    marker = chance.choice(_TAKING_ARGUMENTS) + arguments
    return f'type Spec struct {{\n\t// {marker}\n\tA int `json:"a"`\n}}\n'


class _Package:
    def __init__(self, chance):
        self.chance = chance
        # (name, schema type, whether it is a struct)
        self.declared = []

    def source(self):
        parts = [self.declaration(f"T{index}") for index in range(self.chance.randint(2, 7))]
        return "\n".join([*parts, f"{self.comments('object')}type Spec {self.struct()}\n"])

    def declaration(self, name):
        chance = self.chance
        is_struct = chance.random() < 0.45
        written, kind = (self.struct(), "object") if is_struct else self.type(pointers=False)
        is_alias = written.isalnum() and chance.random() < 0.3
        text = f"{self.comments(kind, written)}type {name} {'= ' * is_alias}{written}\n"
        if not is_alias and written[0] not in "*T" and chance.random() < 0.08:
            method = chance.choice(["MarshalJSON", "MarshalText"])
            text += f"\nfunc (*{name}) {method}() ([]byte, error) {{ return nil, nil }}\n"
        self.declared.append((name, kind, is_struct and "func" not in text))
        return text

    def struct(self):
        chance, fields = self.chance, []
        structs = [name for name, _, is_struct in self.declared if is_struct]
        for letter in chance.sample("ABCDEFGH", chance.randint(1, 4)):
            if structs and chance.random() < 0.25:
                inlined = structs.pop(chance.randrange(len(structs)))
                fields.append(f'{self.comments("other")}{inlined} `json:",inline"`\n')
            else:
                written, kind = self.type()
                tag = letter.lower() + chance.choice(["", ",omitempty", ",omitzero"])
                fields.append(f'{self.comments(kind, written)}{letter} {written} `json:"{tag}"`\n')
        return "struct {\n" + "".join(fields) + "}"

    def type(self, pointers=True):
        chance = self.chance
        roll = chance.random()
        if roll < 0.25:
            prefix, kind = chance.choice([("[]", "array"), ("map[string]", "object")])
            return prefix + self.type()[0], kind
        if roll < 0.3 and pointers:
            written, kind = self.type()
            return f"*{written}", kind
        if roll < 0.7 and self.declared:
            return chance.choice(self.declared)[:2]
        kind = chance.choice(["string", "string", "integer", "integer", "other", "array"])
        return chance.choice(_LEAVES[kind]), kind

    def comments(self, kind, written=""):
        chance = self.chance
        lines = chance.choices(_PROSE, k=chance.choice([0, 0, 1, 3]))
        lines += [chance.choice(row) for row in _ANYWHERE if chance.random() < 0.12]
        # Markers that need a type often fail on a name, so they are put on fewer of those.
        if kind != "other" and chance.random() < (0.3 if written.startswith("T") else 0.8):
            lines += [chance.choice(row) for row in _SUITED[kind] if chance.random() < 0.5]
        chance.shuffle(lines)
        return "".join(f"// {line}\n" + "\n" * (chance.random() < 0.08) for line in lines)
