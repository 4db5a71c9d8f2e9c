namespace: shop
generatorOptions: {disableNameSuffixHash: true}
configMapGenerator: [{name: settings, literals: [color=red]}]
secretGenerator: [{name: token, literals: [password=hunter2]}]
