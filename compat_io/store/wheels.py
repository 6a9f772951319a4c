"""The official wheels that setup takes, with the SHA-256 hash of each."""

from typing import List, NamedTuple


class Wheel(NamedTuple):
    project: str
    version: str
    sha256: str

    @property
    def folder(self) -> str:
        return f"{self.project}-{self.version}"

    @property
    def requirement(self) -> str:
        return f"{self.project}=={self.version}"


#: TensorFlow, and the packages that it kept its estimators and parts of its Keras in.
TENSORFLOW = [
    Wheel("tensorflow", "1.15.5", "29831dda98d668067de75403b2fca0d06a2f026ef6f217fa2ca873c20b4ee4d3"),
    Wheel("tensorflow_estimator", "1.15.1", "8853bfb7c3c96fbdc80b3d66c37a10af6ccbcd235dc87474764270c02a0f86b9"),
    Wheel("keras_applications", "1.0.8", "df4323692b8c1174af821bf906f1e442e63fa7589bf0f1230a0b6bdc5a810c95"),
    Wheel("keras_preprocessing", "1.1.2", "7b82029b130ff61cc99b55f3bd27427df4838576838c5b2f65940e4fcec99a7b"),
]
DEFAULT_KERAS = "2.2.4"
#: The versions of standalone Keras that run on those. 2.2.0 to 2.2.2 need an older keras-applications.
KERAS = {
    "2.0.8": "b8b4682d3a77f4d74dd6e5dc9a7a71584f3bedcfd3ea58501c9415e4fd408475",
    "2.0.9": "c2ceb5b7d5fdc8af35d423d4f1ade168b1ee39218ead40b940e4198ef93f5ad5",
    "2.1.0": "216cb3fb7a986e717642f48ce5f4fa33efa70fe9381c4934d8f16927502ebb96",
    "2.1.1": "ea780164d532b72ffe440cb1dc35780a5920cc938a8aea01fdddbcf128314c20",
    "2.1.2": "eb7f2345ca7d5072ede8b43a5f4c2924e8429046cdaa6fe09e97a7b7e00fa088",
    "2.1.3": "7b1116bad7fb497758cfaffcd180e9adc2904be7deec2d9164543955e9973d0b",
    "2.1.4": "5ff7e084ab6af16fcfdc5fd9683578e0096755942d0c4e296bf1e83f068f20bd",
    "2.1.5": "55e4598f6ff2a374a8abd8e7a4c65be95ac5d3a6ee81b08d7d2549f8c3e1d8d5",
    "2.1.6": "a7abff3e87b6706764fbbd0521ba8f54c48f0720fd0495860cd3d2fd67899d48",
    "2.2.3": "fd5a2b129d3eba8cdb2b0454b7abfae4b9d8c9e17d0300cd66bba43de8d256f2",
    "2.2.4": "794d0c92c6c4122f1f0fcf3a7bc2f49054c6a54ddbef8d8ffafca62795d760b6",
    "2.2.5": "5a75cfdf69c6cb9de81a82aa19542ac69a5c2e78a48a58c1649fc5cdb55c917c",
    "2.3.0": "ff7db814756d9106c273afc4bd798f48924fa66f9328157a4b722d535baef363",
    "2.3.1": "d08a57bd63546175f8f19232ba05906514d419da3e0af8ef7437fa1c11442e20",
}


def keras(version: str) -> Wheel:
    return Wheel("keras", version, KERAS[version])


def needed(keras_version: str) -> List[Wheel]:
    return [*TENSORFLOW, keras(keras_version)]
