# A Prometheus rule file. docs/runbook.md has a section for each alert.
groups:
  - name: raytide-health
    rules:
      - alert: RaytideOperatorDown
        expr: absent(raytide_operator_leader == 1)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No Raytide operator leads, so no Ray Pod is created or replaced.
          description: Look at the operator's Pods and their logs.

      - alert: RaytideReconcilesFailing
        expr: sum by (namespace) (rate(raytide_operator_reconcile_errors_total[5m])) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The operator keeps failing to reconcile a cluster, a job or a service.
          description: Its log in namespace {{ $labels.namespace }} names the object and the error.

      - alert: RaytideClusterNotReady
        # A suspended cluster has no such series.
        expr: max by (namespace, ray_cluster) (raytide_cluster_ready) == 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A RayCluster lacks its head or its minimum of workers.
          description: &why Run kubectl raytide why {{ $labels.ray_cluster }} -n {{ $labels.namespace }}

      - alert: RaytideAutoscalerDown
        expr: |-
          min by (namespace, ray_cluster) (
            raytide_cluster_autoscaler_ready or raytide_autoscaler_active
          ) == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A RayCluster neither gains workers nor gives GPUs back.
          description: *why

  # These look back two minutes and ignore which of their causes holds. A retry passes through
  # other causes, and would otherwise restart the clock each time.
  - name: raytide-demand
    rules:
      - alert: RaytideWorkCannotFit
        expr: |-
          max by (namespace, ray_cluster) (max_over_time(raytide_autoscaler_pending_demand{
            reason="NoGroupFits"
          }[2m])) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Work asks for more than any worker group offers, and will never run.
          description: *why

      - alert: RaytideWorkAtLimit
        expr: |-
          max by (namespace, ray_cluster) (max_over_time(raytide_autoscaler_pending_demand{
            reason=~"MaxReplicas|GpuCap|PodLimit|QuotaExceeded|ShareLimit|NodesBusy|GpusFragmented|BundleFull"
          }[2m])) > 0
        for: 1h
        labels:
          severity: info
        annotations:
          summary: Work has queued for an hour behind a limit.
          description: *why

      - alert: RaytideWorkersNotScheduled
        expr: |-
          max by (namespace, ray_cluster) (max_over_time(raytide_autoscaler_pending_demand{
            reason=~"NoGpuFree|Unschedulable|SchedulingGated|NoScheduler|NoResourceClaim|GangNotAdmitted|GangRolledBack"
          }[2m])) > 0
        for: 20m
        labels:
          severity: warning
        annotations:
          summary: Work waits for workers that Kubernetes does not place.
          description: *why

      - alert: RaytideWorkersFailing
        expr: |-
          max by (namespace, ray_cluster) (max_over_time(raytide_autoscaler_pending_demand{
            reason=~"CreateRefused|ImagePullFailed|AllocateFailed|ContainerCannotStart|RejectedByKubelet|PodNotStarting|WorkerCrashes|WorkerOutOfMemory|WorkerNotJoining"
          }[2m])) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Work waits for workers that fail to start or to join.
          description: *why

  - name: raytide-waste
    rules:
      - alert: RaytideGpusIdle
        expr: sum by (namespace, ray_cluster) (raytide_autoscaler_gpus_idle) > 0
        for: 2h
        labels:
          severity: info
        annotations:
          summary: A RayCluster has held unused GPUs for two hours.
          description: *why

      - alert: RaytideWorkersPinned
        # Actors are left out: one that waits for requests is how a service is meant to look.
        expr: |-
          sum by (namespace, ray_cluster) (
            raytide_autoscaler_pinned_workers{reason=~"PlacementGroup|Object"}
          ) > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: Workers that run nothing are kept by a placement group or an object.
          description: *why

  - name: raytide-jobs
    rules:
      - alert: RaytideJobNotStarting
        # A job that is suspended, in a queue or left to its user waits on purpose.
        expr: |-
          count by (namespace, ray_job) (raytide_job_waiting_since_timestamp_seconds{
            reason!~"Queued|Suspended|WaitingForJobId|InvalidRayJobSpec"
          })
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: The driver of a RayJob has not started.
          description: &job Run kubectl describe rayjob {{ $labels.ray_job }} -n {{ $labels.namespace }}

      - alert: RaytideJobAgentDown
        expr: max by (namespace, ray_job) (raytide_job_agent_ready) == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A RayJob is neither submitted nor followed, so its end would go unseen.
          description: *job

      - alert: RaytideJobInvalid
        expr: max by (namespace, ray_job) (raytide_job_spec_valid) == 0
        for: 15m
        labels:
          severity: info
        annotations:
          summary: The spec of an unfinished RayJob has an error.
          description: *job

      - alert: RaytideJobKeepsGpus
        expr: |-
          max by (namespace, ray_job) (raytide_job_retained_gpus{reason!="DeletionScheduled"}) > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: A finished RayJob keeps a cluster with GPUs, and nothing will delete it.
          description: *job

      - alert: RaytideCronJobMissesRuns
        expr: |-
          max by (namespace, ray_cronjob) (raytide_cronjob_on_schedule{
            reason=~"MissSchedule|FailedCreate|InvalidRayCronJobSpec"
          }) == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A RayCronJob has skipped a run, or cannot start one.
          description: Run kubectl describe raycronjob {{ $labels.ray_cronjob }} -n {{ $labels.namespace }}

  # A suspended or queued service has no such series. One at zero replicas is ready, on its head.
  - name: raytide-services
    rules:
      - alert: RaytideServiceDown
        expr: |-
          max by (namespace, ray_service) (
            raytide_service_condition{condition="Ready", reason="ZeroServeEndpoints"}
          ) == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: A RayService that has served has no endpoint, so its requests fail.
          description: &service Run kubectl describe rayservice {{ $labels.ray_service }} -n {{ $labels.namespace }}

      - alert: RaytideServiceNotStarting
        expr: |-
          max by (namespace, ray_service) (raytide_service_condition{
            condition="Ready", reason=~"Initializing|InitializingTimeout"
          }) == 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: A new or resumed RayService has not begun to serve.
          description: *service

      - alert: RaytideServiceApplicationsFailing
        # It looks back, since a replica that keeps failing its health check runs in between.
        expr: |-
          max by (namespace, ray_service) (max_over_time(raytide_service_condition{
            condition="ApplicationsRunning", reason=~"DeployFailed|Unhealthy|ConfigRefused"
          }[2m])) == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: An application of a RayService fails, or Serve has refused its config.
          description: *service

      - alert: RaytideServiceUpgradeBlocked
        expr: |-
          max by (namespace, ray_service) (raytide_service_condition{
            condition="UpToDate",
            reason=~"CannotRoll|MaxSurgeTooLow|QuotaTooLow|ReplicasDoNotFit|TooLargeToPlan|SharedGcsStore|WorkersInUse|UpgradesDisabled"
          }) == 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The upgrade of a RayService cannot go on until someone acts.
          description: *service

      - alert: RaytideServiceRolledBack
        # A rollback that an edit has asked for is no failure.
        expr: |-
          count by (namespace, ray_service) (
            raytide_service_condition{condition="UpToDate", reason=~"RolledBack|ConfigReverted"}
            or raytide_service_condition{
              condition="RollbackInProgress", reason!="DesiredClusterSpecChanged"
            }
          )
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The latest version of a RayService has failed, and an earlier one serves.
          description: *service

      - alert: RaytideServiceUpgradeSlow
        # The reasons that are left out have alerts of their own, but for the wait in a queue.
        expr: |-
          max by (namespace, ray_service) (raytide_service_condition{
            condition="UpToDate",
            reason!~"CannotRoll|MaxSurgeTooLow|QuotaTooLow|ReplicasDoNotFit|TooLargeToPlan|SharedGcsStore|WorkersInUse|UpgradesDisabled",
            reason!~"RolledBack|ConfigReverted|InvalidSpec|Queued"
          }) == 0
        for: 2h
        labels:
          severity: info
        annotations:
          summary: The upgrade of a RayService has taken two hours.
          description: *service

      - alert: RaytideServiceInvalid
        expr: max by (namespace, ray_service) (raytide_service_condition{condition="SpecValid"}) == 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The spec of a RayService has an error, so it is not applied.
          description: *service

      - alert: RaytideServiceAgentDown
        expr: max by (namespace, ray_service) (raytide_service_condition{condition="AgentReady"}) == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A RayService gets no new config, and a failure of its applications would go unseen.
          description: *service

  - name: raytide-pools
    rules:
      - alert: RaytidePoolNotReady
        expr: max by (pool) (raytide_pool_ready) == 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A GPUPool has no nodes or cannot watch them, so it hands no GPU over.
          description: Run kubectl raytide top {{ $labels.pool }}

      - alert: RaytideDetachedActorHoldsGpus
        expr: max by (pool, namespace, ray_cluster, actor) (raytide_pool_detached_actor_gpus) > 0
        for: 6h
        labels:
          severity: info
        annotations:
          summary: A detached actor has kept GPUs from its pool for hours, and may be forgotten.
          description: >-
            The actor is {{ $labels.actor }}.
            Run kubectl raytide why {{ $labels.ray_cluster }} -n {{ $labels.namespace }}
