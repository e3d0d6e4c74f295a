"""Every message between the operator and the programs beside Ray. All pass the API server.

| Message       | Stored in                    | Writer                     | Reader          |
|---------------|------------------------------|----------------------------|-----------------|
| scale request | RayCluster spec, annotations | autoscaler: one JSON patch | operator        |
| gang requests | RayCluster annotation        | autoscaler: the same patch | operator        |
| report        | ConfigMap                    | autoscaler: `Reporter`     | operator, CLI   |
| superseded    | Pod annotation               | operator: `rolling_update` | autoscaler, CLI |
| retire-by     | Pod annotation               | operator: `rolling_update` | autoscaler, CLI |
| reclaim       | Pod annotations              | operator: `pool`           | autoscaler      |

`scale_request` reads the first two, `report` the third, `raytide.pods.summary` the next two, and
`pool` the last. `agent` has the orders and the report of an agent.
"""
